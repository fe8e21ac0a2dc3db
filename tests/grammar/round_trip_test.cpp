// Printing a tree and parsing the text gives the same tree.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>

#include "grammar/parse.h"
#include "grammar/print.h"
#include "support/random_query.h"
#include "support/tree_dump.h"

namespace sluice::sql {
namespace {

void expect_round_trip(const std::string& text) {
  const auto first = parse(text);
  ASSERT_TRUE(first) << text << "\n" << first.error().message << " At: " << text.substr(first.error().at.offset);
  ASSERT_FALSE(std::holds_alternative<OtherStatement>(first->statements[0].node)) << text;
  const std::string printed = print(first->statements[0]);
  const auto second = parse(printed);
  ASSERT_TRUE(second) << text << "\n" << second.error().message << " At: " << printed.substr(second.error().at.offset);
  ASSERT_TRUE(testing::dump(first->statements) == testing::dump(second->statements)) << text << "\n" << printed;
}

TEST(RoundTrip, HoldsForEveryKindOfNode) {
  for (const char* path : {"tests/grammar/queries.sql", "tests/grammar/statements.sql"}) {
    std::ifstream file(path);
    ASSERT_TRUE(file) << path;
    for (std::string line; std::getline(file, line);) {
      if (!line.starts_with("--")) expect_round_trip(line);
    }
  }
}

TEST(RoundTrip, HoldsForRandomQueries) {
  testing::RandomQuery queries(1);
  for (int i = 0; i < 1500 && !HasFailure(); ++i) {
    std::string text = queries.next();
    std::ranges::replace(text, testing::table_slot, 't');
    expect_round_trip(text);
  }
}

TEST(RoundTrip, HoldsForAnyStringOrName) {
  std::mt19937 random(2);
  const std::vector<std::string> pieces{"'",  "\"", "`",  "\\", "$",     "{", "\n", "\r", std::string(1, '\0'),
                                        "--", "/*", "*/", "%",  "u0041", "é"};
  for (int i = 0; i < 2000; ++i) {
    std::string text;
    for (unsigned n = random() % 6; n > 0; --n) text += pieces[random() % pieces.size()];
    EXPECT_EQ(parse_expression(quote_string(text)).value().as<StringLiteral>()->value, text);
    if (text.contains("${")) continue;
    EXPECT_EQ(parse_name(quote_name(text)).value().parts, std::vector{text});
  }
}

}  // namespace
}  // namespace sluice::sql
