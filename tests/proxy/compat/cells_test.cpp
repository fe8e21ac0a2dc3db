#include "proxy/compat/cells.h"

#include <gtest/gtest.h>

#include <random>

#include "proxy/compat/thrift/arrow.h"

namespace sluice::proxy::compat {
namespace {

TEST(Cells, DecimalsKeepEveryDigit) {
  const std::vector<std::tuple<std::string_view, int, std::int64_t>> cases{
      {"12.30", 2, 1230}, {"-0.05", 2, -5}, {"7", 3, 7000}, {"0E-10", 10, 0}, {"1.5E-7", 8, 15}, {"1E+3", 0, 1000}};
  for (const auto& [text, scale, unscaled] : cases) EXPECT_TRUE(unscaled_decimal_in(text, scale) == unscaled) << text;
  EXPECT_TRUE(unscaled_decimal_in(std::string(38, '9'), 0) + 1 == unscaled_decimal_in("1E37", 0) * 10);
  for (const char* text : {"1.234", "1E40", "1.2.3", "x", "1E"}) EXPECT_THROW(unscaled_decimal_in(text, 2), BadCell);
}

TEST(Cells, ADecimalsDigitsComeFromItsType) {
  const auto digits = [](const CellType& type) { return std::pair(type.precision, type.scale); };
  EXPECT_EQ(digits(cell_type("DECIMAL(38, 18)")), std::pair(38, 18));
  EXPECT_EQ(digits(cell_type("DECIMAL(5)")), std::pair(5, 0));
  EXPECT_EQ(digits(cell_type("DECIMAL")), std::pair(10, 0));
  EXPECT_EQ(digits(cell_type("MAP<INT,DECIMAL(7,2)>").parts.at(1)), std::pair(7, 2));
}

TEST(Cells, TimestampsAreMovedToUtc) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"2021-06-15T12:34:56.789-07:00", "2021-06-15 19:34:56.789"},
      {"2021-01-01T00:00:00.000001+05:30", "2020-12-31 18:30:00.000001"},
      {"1969-12-31T23:59:59.500Z", "1969-12-31 23:59:59.5"},
      {"0001-01-01 00:00:00", "0001-01-01 00:00:00.0"},
      {"+200000-02-29T01:02:03.123456789Z", "200000-02-29 01:02:03.123456"},
      {"1880-01-01T00:00:00.000-07:52:58", "1880-01-01 07:52:58.0"}};
  for (const auto& [given, hive] : cases) EXPECT_EQ(hive_timestamp(microseconds_in(given)), hive);
  for (const char* text : {"", "2021-06-15", "2021-02-30T00:00:00", "2021-257-01T00:00:00", "999999-01-01T00:00:00"}) {
    EXPECT_THROW(microseconds_in(text), BadCell) << text;
  }
  EXPECT_EQ(days_in("-0001-12-31"), days_in("0000-01-01") - 1);
}

TEST(Cells, BytesLoseTheirPadding) {
  EXPECT_EQ(bytes_in(""), "");
  EXPECT_EQ(bytes_in("AA=="), std::string(1, '\0'));
  EXPECT_EQ(bytes_in("YWJj"), "abc");
  for (const char* text : {"A", "====", "A*AA"}) EXPECT_THROW(bytes_in(text), BadCell) << text;
}

TEST(Cells, MembersAreNotMisledByStrings) {
  std::vector<std::string> seen;
  for (Members members(R"({"a:\"":[1,{"b":"]"}],"c\\":1.10})"); members.next();) {
    seen.push_back(std::string(members.key) + ' ' + std::string(members.value));
  }
  EXPECT_EQ(seen, (std::vector<std::string>{R"("a:\"" [1,{"b":"]"}])", R"("c\\" 1.10)"}));
}

std::string batch_of(const std::string& type, std::string_view cell) {
  ResultSet rows({{"c", type}}, {.rows = 1, .bytes = 1'000});
  rows.add_json(cell);
  rows.end_row();
  return arrow_batch(rows, {0, 1}, {true, true, true});
}

TEST(Cells, AStructsFieldsAreFoundByName) {
  const std::string type = "STRUCT<a: INT, b: INT, c: INT>";
  EXPECT_EQ(batch_of(type, R"({"c":3,"a":1})"), batch_of(type, R"({"a":1,"b":null,"c":3})"));
  EXPECT_NE(batch_of(type, R"({"c":3,"a":1})"), batch_of(type, R"({"a":3,"b":null,"c":1})"));
  EXPECT_THROW(batch_of(type, R"({"d":1})"), BadCell);
  EXPECT_THROW(batch_of("TINYINT", "128"), BadCell);
}

// A warehouse is not trusted to send what it announced.
TEST(Cells, AnyCellGivesABatchOrIsRefused) {
  const std::vector<std::string> pieces{"[", "]", "{", "}",  ",", ":", "\"a\"", "null",
                                        "1", "-", ".", "E9", "T", "Z", "="};
  std::mt19937 random(8);
  int refused = 0;
  constexpr int rounds = 150;
  for (const char* type : {"DECIMAL(38,2)", "TIMESTAMP", "DATE", "BINARY", "MAP<INT, ARRAY<STRUCT<a: DOUBLE>>>"}) {
    for (int round = 0; round < rounds; ++round) {
      std::string cell = round % 2 == 0 ? "1" : "{";
      for (auto count = random() % 8; count > 0; --count) cell += pieces[random() % pieces.size()];
      try {
        EXPECT_EQ(batch_of(type, cell).size() % 8, 0);
      } catch (const BadCell&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, rounds);
}

}  // namespace
}  // namespace sluice::proxy::compat
