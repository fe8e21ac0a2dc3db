#include "proxy/embedded/values/type.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "grammar/parse.h"
#include "grammar/print.h"
#include "grammar/text.h"
#include "proxy/embedded/values/error.h"

namespace sluice::proxy::embedded {
namespace {

struct Spelling {
  std::string_view databricks, duckdb;
};
// In the order of Kind.
constexpr std::array<Spelling, 20> spellings{{
    {"VOID", "INTEGER"},
    {"BOOLEAN", "BOOLEAN"},
    {"TINYINT", "TINYINT"},
    {"SMALLINT", "SMALLINT"},
    {"INT", "INTEGER"},
    {"BIGINT", "BIGINT"},
    {"DECIMAL", ""},
    {"FLOAT", "FLOAT"},
    {"DOUBLE", "DOUBLE"},
    {"STRING", "VARCHAR"},
    {"BINARY", "BLOB"},
    {"DATE", "DATE"},
    {"TIMESTAMP_NTZ", "TIMESTAMP"},
    {"TIMESTAMP", "TIMESTAMP"},
    {"MONTHS", "INTEGER"},
    {"DURATION", "BIGINT"},
    {"VARIANT", "VARCHAR"},
    {"ARRAY", ""},
    {"MAP", ""},
    {"STRUCT", ""},
}};
constexpr std::array<std::pair<std::string_view, Kind>, 11> synonyms{{
    {"BYTE", Kind::tinyint},
    {"SHORT", Kind::smallint},
    {"INTEGER", Kind::integer},
    {"LONG", Kind::bigint},
    {"REAL", Kind::float_},
    {"DEC", Kind::decimal},
    {"NUMERIC", Kind::decimal},
    {"VARCHAR", Kind::string},
    {"CHAR", Kind::string},
    {"CHARACTER", Kind::string},
    {"TIMESTAMP_LTZ", Kind::timestamp},
}};

const Spelling& spelling_of(const Type& type) { return spellings[static_cast<std::size_t>(type.kind)]; }

std::string decimal_name(const Type& type) {
  return "DECIMAL(" + std::to_string(type.precision) + "," + std::to_string(type.scale) + ")";
}

std::string spell(const Type& type, bool lower) {
  const auto word = [&](std::string_view text) { return lower ? sql::lower_case(text) : std::string(text); };
  const auto unit = [](Unit which) { return std::string(unit_names[static_cast<std::size_t>(which)]); };
  if (type.is(Kind::decimal)) return word(decimal_name(type));
  if (type.is_interval()) {
    return word("INTERVAL " + unit(type.first) + (type.first == type.last ? "" : " TO " + unit(type.last)));
  }
  std::string out = word(spelling_of(type).databricks);
  if (type.is(Kind::array)) return out + "<" + spell(type.element(), lower) + ">";
  const std::string comma = lower ? "," : ", ";
  if (type.is(Kind::map)) return out + "<" + spell(type.key(), lower) + comma + spell(type.value(), lower) + ">";
  if (!type.is(Kind::struct_)) return out;
  out += '<';
  for (std::size_t i = 0; i < type.children.size(); ++i) {
    out += (i == 0 ? "" : comma) + (lower ? type.names[i] : quoted_if_needed(type.names[i])) + (lower ? ":" : ": ") +
           spell(type.children[i], lower);
  }
  return out + '>';
}

Type decimal_from(const std::vector<std::string>& arguments) {
  std::array<int, 2> sizes{10, 0};
  for (std::size_t i = 0; i < arguments.size() && i < sizes.size(); ++i) {
    sizes[i] = -1;
    std::from_chars(arguments[i].data(), arguments[i].data() + arguments[i].size(), sizes[i]);
  }
  if (sizes[0] < 1 || sizes[0] > max_precision || sizes[1] < 0 || sizes[1] > sizes[0]) {
    throw SqlError("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
                   "A DECIMAL has 1 to 38 digits, and no more in its scale.");
  }
  return Type::decimal(sizes[0], sizes[1]);
}

// Returns how many types it is made of. A struct of the one before it twice would double with each step.
std::size_t check_bounds(const Type& type, int depth = 0) {
  std::size_t parts = 1;
  for (const Type& child : type.children) parts += check_bounds(child, depth + 1);
  if (parts > 10'000 || depth > 100) throw TooLarge("A type has more than 10,000 parts, or more than 100 levels.");
  return parts;
}

Type common_number(const Type& narrow, const Type& wide) {
  if (wide.is_floating()) return Kind::double_;
  if (wide.is_integral()) return wide;
  const Type left = as_decimal(narrow);
  const int whole = std::max(left.precision - left.scale, wide.precision - wide.scale);
  const int scale = std::min(std::max(left.scale, wide.scale), max_precision - whole);
  return Type::decimal(whole + scale, scale);
}

std::optional<Type> common_nested(const Type& left, const Type& right) {
  if (left.kind != right.kind || left.children.size() != right.children.size()) return std::nullopt;
  Type both = left;
  for (std::size_t i = 0; i < both.children.size(); ++i) {
    auto child = common_type(left.children[i], right.children[i]);
    if (!child) return std::nullopt;
    both.children[i] = std::move(*child);
  }
  return both;
}

}  // namespace

Type::Type(Kind type_kind) : kind(type_kind) {
  if (kind == Kind::year_month) first = Unit::year, last = Unit::month;
}
Type::Type(const Type&) = default;
Type::Type(Type&&) noexcept = default;
Type& Type::operator=(const Type&) = default;
Type& Type::operator=(Type&&) noexcept = default;
Type::~Type() = default;
bool Type::operator==(const Type& other) const = default;

Type Type::decimal(int precision, int scale) {
  Type type(Kind::decimal);
  type.precision = std::min(precision, max_precision);
  type.scale = std::min(scale, max_precision);
  return type;
}

Type Type::interval(Unit first, Unit last) {
  Type type(first <= Unit::month ? Kind::year_month : Kind::day_time);
  type.first = first;
  type.last = last;
  return type;
}

Type Type::array(const Type& element) {
  Type type(Kind::array);
  type.children = {element};
  check_bounds(type);
  return type;
}

Type Type::map(const Type& key, const Type& value) {
  Type type(Kind::map);
  type.children = {structure({key, value}, {"key", "value"})};
  return type;
}

Type Type::structure(std::vector<Type> fields, std::vector<std::string> names) {
  if (fields.empty()) throw Unsupported("a struct without fields");
  Type type(Kind::struct_);
  while (names.size() < fields.size()) names.push_back("col" + std::to_string(names.size() + 1));
  type.children = std::move(fields);
  type.names = std::move(names);
  check_bounds(type);
  return type;
}

bool Type::contains(Kind other) const {
  return kind == other || std::ranges::any_of(children, [&](const Type& child) { return child.contains(other); });
}

std::optional<Unit> unit_named(std::string_view upper_case_name) {
  const auto found = std::ranges::find(unit_names, upper_case_name);
  return found == unit_names.end() ? std::nullopt : std::optional(static_cast<Unit>(found - unit_names.begin()));
}

std::optional<Kind> kind_named(std::string_view upper_case_name) {
  const auto found = std::ranges::find(spellings, upper_case_name, &Spelling::databricks);
  if (found != spellings.end()) return static_cast<Kind>(found - spellings.begin());
  for (const auto& [name, kind] : synonyms) {
    if (name == upper_case_name) return kind;
  }
  return std::nullopt;
}

Type type_from(const sql::DataType& written) {
  if (!written.collation.empty()) throw Unsupported("COLLATE");
  const std::string_view name = written.name;
  if (name.starts_with("INTERVAL ")) {
    const std::string_view units = name.substr(name.find(' ') + 1);
    const auto first = unit_named(units.substr(0, units.find(' ')));
    const auto last = unit_named(name.substr(name.rfind(' ') + 1));
    if (first && last && *first <= *last && (*first > Unit::month || *last <= Unit::month)) {
      return Type::interval(*first, *last);
    }
  }
  std::vector<Type> fields;
  std::vector<std::string> names;
  for (const sql::TypeField& field : written.fields) {
    fields.push_back(type_from(field.type));
    names.push_back(field.name.value_or(""));
  }
  const auto kind = kind_named(name);
  if (kind == Kind::decimal) return decimal_from(written.arguments);
  if (kind == Kind::array && fields.size() == 1) return Type::array(fields[0]);
  if (kind == Kind::map && fields.size() == 2) return Type::map(fields[0], fields[1]);
  if (kind == Kind::struct_) return Type::structure(std::move(fields), std::move(names));
  if (!kind || (*kind >= Kind::year_month && kind != Kind::variant)) throw Unsupported("the type " + written.name);
  return *kind;
}

Type type_from(std::string_view text) {
  if (const auto kind = kind_named(text); kind && *kind < Kind::year_month && *kind != Kind::decimal) return *kind;
  const auto parsed = sql::parse_schema(text);
  if (!parsed)
    throw SqlError("PARSE_SYNTAX_ERROR", "'" + std::string(text) + "' is not a type: " + parsed.error().message);
  return type_from(*parsed);
}

std::string quoted_if_needed(const std::string& field) {
  const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  const bool is_bare = !field.empty() && std::ranges::all_of(field, is_plain) && (field[0] < '0' || field[0] > '9');
  return is_bare ? field : sql::quote_name(field);
}

std::string name_of(const Type& type) { return spell(type, false); }
std::string lower_name_of(const Type& type) { return spell(type, true); }
std::string quoted(const Type& type) { return '"' + name_of(type) + '"'; }

std::string storage_of(const Type& type) {
  if (type.is(Kind::decimal)) return decimal_name(type);
  if (!type.is_nested()) return std::string(spelling_of(type).duckdb);
  if (!type.is(Kind::struct_)) return storage_of(type.element()) + "[]";
  int index = 0;
  const auto field = [&](const Type& child) { return "f" + std::to_string(index++) + " " + storage_of(child); };
  return "STRUCT(" + joined(type.children, ", ", field) + ")";
}

Type as_decimal(const Type& type) {
  switch (type.kind) {
    case Kind::tinyint: return Type::decimal(3, 0);
    case Kind::smallint: return Type::decimal(5, 0);
    case Kind::integer: return Type::decimal(10, 0);
    case Kind::bigint: return Type::decimal(20, 0);
    case Kind::float_: return Type::decimal(14, 7);
    case Kind::double_: return Type::decimal(30, 15);
    default: return type;
  }
}

Type adjusted_decimal(int precision, int scale) {
  if (precision <= max_precision) return Type::decimal(precision, scale);
  return Type::decimal(max_precision, std::max(max_precision - (precision - scale), std::min(scale, 6)));
}

std::optional<Type> common_type(const Type& left, const Type& right) {
  if (left.kind > right.kind) return common_type(right, left);
  if (left.is(Kind::null) || left == right) return right;
  if (right.is_nested()) return common_nested(left, right);
  if (left.is_numeric() && right.is_numeric()) return common_number(left, right);
  if (left.is_datetime() && right.is_datetime()) return right;
  if (right.is_interval()) {
    if (left.kind != right.kind) return std::nullopt;
    return Type::interval(std::min(left.first, right.first), std::max(left.last, right.last));
  }
  if (left.is(Kind::string)) return right;
  if (!right.is(Kind::string)) return std::nullopt;
  if (left.is_numeric()) return Type(left.is_integral() ? Kind::bigint : Kind::double_);
  return left;
}

bool can_cast(const Type& from, const Type& to) {
  if (from.is(Kind::null) || to.is(Kind::string)) return true;
  if (from.is(Kind::variant))
    return !to.contains(Kind::null) && !to.contains(Kind::year_month) && !to.contains(Kind::day_time);
  if (to.is(Kind::variant)) throw Unsupported("a conversion to VARIANT by anything but parse_json");
  if (from.is_nested() || to.is_nested()) {
    return from.kind == to.kind && std::ranges::equal(from.children, to.children, can_cast);
  }
  if (from.kind == to.kind) return true;
  if (from.is(Kind::string)) return !to.is(Kind::null);
  if (from.is_datetime() && to.is_datetime()) return true;
  const auto converts_with = [](const Type& number, const Type& other) {
    return number.is_numeric() && (other.is_numeric() || other.is(Kind::boolean) || other.is(Kind::timestamp) ||
                                   (other.is_interval() && !number.is_floating()));
  };
  return converts_with(from, to) || converts_with(to, from);
}

}  // namespace sluice::proxy::embedded
