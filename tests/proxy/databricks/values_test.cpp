#include "proxy/databricks/values.h"

#include <gtest/gtest.h>

namespace sluice::proxy::databricks {
namespace {

TEST(Values, TakeTheirJsonForm) {
  const std::vector<std::array<std::string, 3>> cases{
      {"BIGINT", "-9007199254740991", "-9007199254740991"},
      {"BIGINT", "-9223372036854775808", R"("-9223372036854775808")"},
      {"DECIMAL(38,18)", "12.340000000000000000", "12.340000000000000000"},
      {"DECIMAL(38,18)", "0E-18", "0E-18"},
      {"DECIMAL(38,18)", "1.000000000000000001", R"("1.000000000000000001")"},
      {"DOUBLE", "1.7976931348623157E308", "1.7976931348623157E308"},
      {"DOUBLE", "-Infinity", R"("-Infinity")"},
      {"STRING", "true", R"("true")"},
      {"GEOMETRY(4326)", "[1]", R"("[1]")"},
      {"VARIANT", R"({"n":12345678901234567890.5})", R"({"n":12345678901234567890.5})"},
      {"ARRAY<STRUCT<a: INT, b: STRING>>", R"([{"a":"1","b":"2"},null])", R"([{"a":1,"b":"2"},null])"},
      {"MAP<STRING, ARRAY<BOOLEAN>>", R"({"k\"":["true",false]})", R"({"k\"":[true,false]})"},
      {"STRUCT<a: INT, ... 9 more fields>", R"({"a":"1"})", R"({"a":"1"})"},
      // Whatever comes, the result stays JSON.
      {"INT", "1],[2", R"("1],[2")"},
      {"INT", "", R"("")"},
      {"BOOLEAN", "yes", R"("yes")"},
      {"ARRAY<INT>", "[1,", R"("[1,")"},
  };
  for (const auto& [type, cell, expected] : cases) {
    std::string out;
    ValueType(type).append_json(out, json::value(cell));
    EXPECT_EQ(out, expected) << type;
  }
}

TEST(Values, TypesAreInUpperCaseButFieldNamesAreNot) {
  const auto spelled = [](const char* type) { return type_of(json::object{{"type_text", type}}); };
  EXPECT_EQ(spelled("decimal(10,2)"), "DECIMAL(10,2)");
  EXPECT_EQ(spelled("struct<myInt:int,my map:map<string,date>,`a:int,b`:int comment 'x, y'>"),
            "STRUCT<myInt:INT,my map:MAP<STRING,DATE>,`a:int,b`:INT COMMENT 'x, y'>");
}

}  // namespace
}  // namespace sluice::proxy::databricks
