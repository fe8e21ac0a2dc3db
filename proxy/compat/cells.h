// Reading a result's cells, which are JSON, by the types of their columns.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::proxy::compat {

enum class Form {
  null,
  boolean,
  int8,
  int16,
  int32,
  int64,
  float32,
  float64,
  decimal,
  string,
  binary,
  date,
  timestamp,
  timestamp_ntz,
  interval,
  variant,
  array,
  map,
  structure,
  other,
};

struct CellType {
  Form form = Form::other;
  int precision = 10;  // Of a decimal.
  int scale = 0;
  std::string field_name;       // In a struct.
  std::vector<CellType> parts;  // An array's element, a map's key and value, or a struct's fields; none if unknown.

  bool is_nested() const { return form == Form::array || form == Form::map || form == Form::structure; }
};
// From Databricks' spelling, in upper case.
CellType cell_type(std::string_view type_text);
// What Databricks' REST APIs give as `type_name`.
std::string_view type_name(Form form);

// A cell that is no value of its column's type. The message does not quote it.
struct BadCell : std::runtime_error {
  BadCell() : std::runtime_error("The warehouse gave a value that does not fit the type of its column.") {}
};

// A string's own text, or the JSON of any other value. It may point into `scratch`.
std::string_view cell_text(std::string_view json, std::string& scratch);

// Each of these reads such a text, and throws BadCell.
std::int64_t integer_in(std::string_view text);
double double_in(std::string_view text);
float float_in(std::string_view text);
__int128 unscaled_decimal_in(std::string_view text, int scale);
std::int32_t days_in(std::string_view date);
std::int64_t microseconds_in(std::string_view timestamp);  // Since 1970; UTC unless it has an offset.
std::string bytes_in(std::string_view base64);

// As Hive's drivers read them: "2020-01-31 09:30:00.0", in UTC.
std::string hive_timestamp(std::int64_t microseconds);

// Steps through an array or an object without reading its numbers, which a double could not hold.
class Members {
 public:
  explicit Members(std::string_view json);
  bool next();

  std::string_view key;  // As JSON; empty in an array.
  std::string_view value;

 private:
  std::string_view take_value();

  std::string_view rest_;
  bool is_object_;
};

// The offset just past the JSON string that opens at `start`.
std::size_t end_of_string(std::string_view json, std::size_t start);

}  // namespace sluice::proxy::compat
