// Databricks' types, and its rules for mixing them in ANSI mode.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::sql {
struct DataType;
}

namespace sluice::proxy::embedded {

// Numbers and points in time are listed from narrow to wide.
// clang-format off
enum class Kind {
  null, boolean,
  tinyint, smallint, integer, bigint, decimal, float_, double_,
  string, binary,
  date, timestamp_ntz, timestamp,
  year_month, day_time,
  variant,
  array, map, struct_,
};
// clang-format on

inline constexpr int max_precision = 38;

enum class Unit { year, month, day, hour, minute, second };
inline constexpr std::array<std::string_view, 6> unit_names{"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"};
std::optional<Unit> unit_named(std::string_view upper_case_name);

struct Type {
  Type(Kind type_kind = Kind::null);
  Type(const Type&);
  Type(Type&&) noexcept;
  Type& operator=(const Type&);
  Type& operator=(Type&&) noexcept;
  ~Type();

  static Type decimal(int precision, int scale);
  static Type interval(Unit first, Unit last);
  static Type array(const Type& element);
  static Type map(const Type& key, const Type& value);
  static Type structure(std::vector<Type> fields, std::vector<std::string> names = {});

  bool is(Kind other) const { return kind == other; }
  bool is_integral() const { return kind >= Kind::tinyint && kind <= Kind::bigint; }
  bool is_floating() const { return kind == Kind::float_ || kind == Kind::double_; }
  bool is_numeric() const { return kind >= Kind::tinyint && kind <= Kind::double_; }
  bool is_datetime() const { return kind >= Kind::date && kind <= Kind::timestamp; }
  bool is_interval() const { return kind == Kind::year_month || kind == Kind::day_time; }
  bool is_nested() const { return kind >= Kind::array; }
  bool contains(Kind other) const;
  bool is_comparable() const { return !contains(Kind::map) && !contains(Kind::variant); }

  // A map is a list too: its element is a struct of key and value.
  const Type& element() const { return children.front(); }
  const Type& key() const { return element().children[0]; }
  const Type& value() const { return element().children[1]; }

  bool operator==(const Type& other) const;

  Kind kind;
  int precision = 0, scale = 0;
  Unit first = Unit::day, last = Unit::second;
  std::vector<Type> children;
  std::vector<std::string> names;  // Of a struct's fields.
};

std::optional<Kind> kind_named(std::string_view upper_case_name);
Type type_from(const sql::DataType& written);
Type type_from(std::string_view text);
// A field's name as it stands in a type's.
std::string quoted_if_needed(const std::string& field);
// "DECIMAL(10,2)", "ARRAY<STRING>"
std::string name_of(const Type& type);
// As typeof() spells it.
std::string lower_name_of(const Type& type);
// The name in double quotes, as error messages have it.
std::string quoted(const Type& type);

// The DuckDB type that holds it. Intervals are counts of months or microseconds, a variant is the JSON that it was read
// from, and fields are named f0, f1, ...
std::string storage_of(const Type& type);

// The decimal type that holds every value of an integral or decimal type.
Type as_decimal(const Type& type);
// Past 38 digits, the fraction gives way, down to six digits.
Type adjusted_decimal(int precision, int scale);

std::optional<Type> common_type(const Type& left, const Type& right);
bool can_cast(const Type& from, const Type& to);

}  // namespace sluice::proxy::embedded
