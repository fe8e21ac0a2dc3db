// Databricks sends every cell as a string. This gives each its JSON form.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "proxy/databricks/fields.h"

namespace sluice::sql {
struct DataType;
}

namespace sluice::proxy::databricks {

// The type of a column of a result or a table, in upper case but for field names: "STRUCT<a:DECIMAL(10,2)>".
std::string type_of(const json::value& column);

class ValueType {
 public:
  // A type that is not known has its values passed on as strings.
  explicit ValueType(std::string_view type_text);

  void append_json(std::string& out, const json::value& cell) const;

 private:
  enum class Form { text, boolean, exact_number, floating_number, array, map, structure, variant };

  ValueType() = default;
  explicit ValueType(const sql::DataType& type);
  void append_text(std::string& out, std::string_view cell) const;
  void append_nested(std::string& out, const json::value& cell) const;
  const ValueType& part(std::string_view key) const;

  Form form_ = Form::text;
  std::string field_name_;        // In a struct.
  std::vector<ValueType> parts_;  // An array's element, a map's key and value, or a struct's fields.
};

}  // namespace sluice::proxy::databricks
