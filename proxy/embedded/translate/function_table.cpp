#include "proxy/embedded/translate/function_table.h"

#include <algorithm>

#include "proxy/embedded/translate/expression.h"
#include "proxy/embedded/values/calendar.h"
#include "proxy/embedded/values/cast.h"

namespace sluice::proxy::embedded {
namespace {

constexpr std::string_view table_text =
#include "functions.txt.inc"
    ;

// Takes the text up to the separator, and the separator.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view front = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), front.size() + separator.size()));
  return front;
}

Pattern read_pattern(Scanner& in) {
  Pattern pattern{in.rest.substr(0, in.rest.find_first_of("<>,:;. =?!"))};
  in.take(pattern.name);
  pattern.is_strict = in.take("!");
  // A struct's field is "name:TYPE", which reads as a name with one part.
  if (in.take(":")) pattern.parts.push_back(read_pattern(in));
  if (!in.take("<")) return pattern;
  do {
    pattern.parts.push_back(read_pattern(in));
  } while (in.take(","));
  in.take(">");
  return pattern;
}

Signature read_signature(std::string_view line) {
  Signature signature;
  const std::string_view head = take_until(line, " = ");
  signature.parameters = head.substr(0, head.rfind(')'));
  for (std::string_view rest = signature.parameters; !rest.empty();) {
    Scanner in{take_until(rest, ", ")};
    Formal& formal = signature.formals.emplace_back(read_pattern(in));
    if (formal.pattern.name.front() >= 'a') {
      formal.name = formal.pattern.name;
      formal.pattern = Pattern(formal.pattern.parts.front());
    }
    signature.repeats = in.take("...");
    formal.labels_fallback = !in.take("?");
    if (in.take("=")) formal.fallback = in.rest;
  }
  Scanner result{trimmed(head.substr(signature.parameters.size() + 1))};
  signature.result = read_pattern(result);
  signature.body = take_until(line, "  # ");
  signature.label = line;
  constexpr std::array<std::string_view, 5> methods{"kernel", "try", "sql", "as", "rule"};
  signature.method = static_cast<Method>(std::ranges::find(methods, take_until(signature.body, " ")) - methods.begin());
  return signature;
}

const std::map<std::string_view, Function>& all_functions() {
  static const auto functions = [] {
    std::map<std::string_view, Function> all;
    std::string_view section;
    for (std::string_view rest = table_text; !rest.empty();) {
      std::string_view line = take_until(rest, "\n");
      if (line.starts_with("## ")) section = line.substr(3);
      if (line.empty() || line.starts_with('#')) continue;
      std::string_view names = take_until(line, "(");
      Signature signature = read_signature(line);
      if (signature.body.empty()) signature.body = names.substr(0, names.find('|'));
      while (!names.empty()) {
        Function& function = all[take_until(names, "|")];
        function.section = section;
        function.family = section == "Aggregates"   ? Family::aggregate
                          : section == "Windows"    ? Family::window
                          : section == "Generators" ? Family::generator
                                                    : Family::scalar;
        function.signatures.push_back(signature);
      }
    }
    return all;
  }();
  return functions;
}

Bound fallback_value(std::string_view text) {
  if (text == "NULL") return literal({}, Kind::null);
  if (text == "true" || text == "false") return literal(text == "true", Kind::boolean);
  if (text.starts_with('\'')) return literal(text.substr(1, text.size() - 2), Kind::string);
  return bind_literal(sql::NumberLiteral{std::string(text)});
}

// Fits arguments to one signature, finding the types of its variables.
class Matcher {
 public:
  bool accepts(const Pattern& pattern, const Type& type) {
    if (pattern.name.size() == 1) return widen(pattern.name[0], type);
    if (pattern.name == "ANY" || type.is(Kind::null)) return true;
    if (pattern.name == "NUMBER") return type.is_numeric() || (type.is(Kind::string) && !pattern.is_strict);
    if (pattern.name == "INTEGRAL") return type.is_integral();
    const Type wanted = *kind_named(pattern.name);
    if (wanted.kind == type.kind) {
      if (pattern.parts.empty()) return true;
      if (type.is(Kind::map)) return accepts(pattern.parts[0], type.key()) && accepts(pattern.parts[1], type.value());
      return accepts(pattern.parts[0], type.element());
    }
    if (pattern.is_strict) return wanted.is_integral() && type.is_integral() && type.kind < wanted.kind;
    if (wanted.is_nested() || type.is_nested() || wanted.is_interval() || wanted.is(Kind::decimal)) return false;
    return wanted.is(Kind::string) || type.is(Kind::string) || (wanted.is_numeric() && type.is_numeric()) ||
           (wanted.is_datetime() && type.is_datetime());
  }

  // What the pattern stands for, given the argument's own type.
  Type resolve(const Pattern& pattern, const Type& given) {
    if (pattern.name.size() == 1) return variables_[pattern.name[0]];
    if (pattern.name == "ANY") return given;
    if (pattern.name == "NUMBER") return given.is_numeric() ? given : Kind::double_;
    if (pattern.name == "INTEGRAL") return given.is_integral() ? given : Kind::integer;
    const Kind kind = *kind_named(pattern.name);
    const bool same = given.kind == kind;
    if (pattern.parts.empty() && kind == Kind::array && !same) return Type::array({});
    if (pattern.parts.empty())
      return same ? given : kind == Kind::decimal ? Type::decimal(10, 0) : kind == Kind::struct_ ? given : kind;
    if (kind == Kind::array) return Type::array(resolve(pattern.parts[0], same ? given.element() : Type()));
    if (kind == Kind::map)
      return Type::map(resolve(pattern.parts[0], same ? given.key() : Type()),
                       resolve(pattern.parts[1], same ? given.value() : Type()));
    std::vector<Type> fields;
    std::vector<std::string> names;
    for (const Pattern& field : pattern.parts) {
      fields.push_back(resolve(field.parts[0], {}));
      names.emplace_back(field.name);
    }
    return Type::structure(std::move(fields), std::move(names));
  }

 private:
  bool widen(char variable, const Type& type) {
    Type& known = variables_[variable];
    const bool mixes_strings =
        !known.is(Kind::null) && !type.is(Kind::null) && known.is(Kind::string) != type.is(Kind::string);
    const auto both = common_type(known, type);
    if (!both || (mixes_strings && variable != 'T')) return false;
    const bool is_a_given_decimal = both->is(Kind::decimal) && (*both == known || *both == type);
    if (variable == 'K' && (known.is(Kind::decimal) || type.is(Kind::decimal)) && !is_a_given_decimal) return false;
    known = *both;
    return true;
  }

  std::map<char, Type> variables_;
};

bool takes_count(const Signature& signature, std::size_t count) {
  const auto required =
      std::ranges::count_if(signature.formals, [](const Formal& formal) { return formal.fallback.empty(); });
  return std::cmp_greater_equal(count, required - (signature.repeats ? 1 : 0)) &&
         (signature.repeats || count <= signature.formals.size());
}

const Pattern& pattern_at(const Signature& signature, std::size_t index) {
  return signature.formals[std::min(index, signature.formals.size() - 1)].pattern;
}

}  // namespace

const Function* find_function(std::string_view name) {
  const auto found = all_functions().find(name);
  return found == all_functions().end() ? nullptr : &found->second;
}

std::vector<std::string_view> function_names() {
  std::vector<std::string_view> names;
  for (const auto& [name, function] : all_functions()) {
    if (!name.starts_with('_')) names.push_back(name);
  }
  return names;
}

std::string usage_of(std::string_view name, const Function& function) {
  std::vector<std::string> forms;
  for (const Signature& signature : function.signatures) {
    if (signature.body != "refuse") forms.push_back(std::string(name) + "(" + std::string(signature.parameters) + ")");
  }
  std::string usage = joined(forms, ", ");
  std::erase_if(usage, [](char mark) { return mark == '?' || mark == '!'; });
  return usage;
}

void place_named(const Function& function, std::span<const std::string> names, std::vector<Bound>& arguments) {
  const std::vector<Formal>& formals = function.signatures.front().formals;
  const std::size_t unnamed = arguments.size() - names.size();
  std::map<std::size_t, Bound> placed;
  for (const std::string& name : names) {
    const auto formal = std::ranges::find(formals, name, &Formal::name);
    if (formal == formals.end()) throw Unsupported("the named argument " + name + " here");
    const auto place = static_cast<std::size_t>(formal - formals.begin());
    if (place < unnamed || !placed.emplace(place, arguments[unnamed + placed.size()]).second)
      throw SqlError("DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT", "The argument " + name + " is given twice.");
  }
  arguments.resize(unnamed);
  for (auto& [place, value] : placed) {
    while (arguments.size() < place) {
      const Formal& formal = formals[arguments.size()];
      if (formal.fallback.empty())
        throw SqlError("REQUIRED_PARAMETER_NOT_FOUND", "The argument " + std::string(formal.name) + " is missing.");
      arguments.push_back(fallback_value(formal.fallback));
    }
    arguments.push_back(std::move(value));
  }
}

Choice choose_signature(Context& context, const std::string& name, const Function& function,
                        std::vector<Bound>& arguments) {
  const Signature* best = nullptr;
  Matcher best_matcher;
  std::size_t fewest_changes = arguments.size() + 1;
  for (const Signature& signature : function.signatures) {
    Matcher matcher;
    bool fits = takes_count(signature, arguments.size());
    for (std::size_t i = 0; fits && i < arguments.size(); ++i)
      fits = matcher.accepts(pattern_at(signature, i), arguments[i].type);
    std::size_t changes = 0;
    for (std::size_t i = 0; fits && i < arguments.size(); ++i) {
      const Type& given = arguments[i].type;
      if (!given.is(Kind::null) && matcher.resolve(pattern_at(signature, i), given) != given) ++changes;
    }
    if (fits && changes < fewest_changes)
      best = &signature, best_matcher = std::move(matcher), fewest_changes = changes;
  }
  if (best == nullptr) {
    const std::string shown = name.starts_with('_') ? name.substr(1) : name;
    const auto type_name = [](const Bound& argument) { return name_of(argument.type); };
    mismatch(shown + "(" + label_list(arguments) + ")", "it got (" + joined(arguments, ", ", type_name) +
                                                            "), and the forms here are " + usage_of(shown, function));
  }
  std::size_t labelled = arguments.size();
  for (std::size_t i = arguments.size(); i < best->formals.size() && !best->formals[i].fallback.empty(); ++i) {
    arguments.push_back(fallback_value(best->formals[i].fallback));
    if (best->formals[i].labels_fallback) labelled = arguments.size();
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Type wanted = best_matcher.resolve(pattern_at(*best, i), arguments[i].type);
    arguments[i] = convert(context, std::move(arguments[i]), wanted);
  }
  const std::string_view result = best->result.name;
  if (result.starts_with('$')) return {*best, arguments.at(static_cast<std::size_t>(result[1] - '1')).type, labelled};
  return {*best, result.empty() ? Type() : best_matcher.resolve(best->result, {}), labelled};
}

}  // namespace sluice::proxy::embedded
