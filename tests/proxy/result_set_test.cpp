#include "proxy/result_set.h"

#include <gtest/gtest.h>

namespace sluice::proxy {
namespace {

ResultSet words(ResultCap cap, const std::vector<std::string>& values) {
  ResultSet result({{"word", "STRING"}}, cap);
  for (const std::string& value : values) {
    result.add_string(value);
    if (!result.end_row()) break;
  }
  return result;
}

TEST(ResultSet, IsWholeAtExactlyItsCap) {
  EXPECT_EQ(words({.rows = 2, .bytes = 100}, {"a", "b\"\n"}).to_json(),
            R"({"columns":["word"],"types":["STRING"],"rows":[["a"],["b\"\n"]],"row_count":2,"truncated":false})");
}

TEST(ResultSet, SaysThatRowsWereCut) {
  const ResultSet result = words({.rows = 2, .bytes = 100}, {"a", "b", "c"});
  EXPECT_EQ(result.row_count(), 2U);
  EXPECT_TRUE(result.truncated());
}

TEST(ResultSet, DropsARowThatPassesTheByteCap) {
  const ResultSet result = words({.rows = 9, .bytes = 10}, {"a\tb", "far too long"});
  ASSERT_EQ(result.row_count(), 1U);
  EXPECT_EQ(result.cell_text(0, 0), "a\tb");
  EXPECT_LE(result.byte_count(), 10U);
  EXPECT_TRUE(result.truncated());
}

}  // namespace
}  // namespace sluice::proxy
