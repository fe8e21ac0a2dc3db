#include "cli/result_formats.h"

#include <gtest/gtest.h>

#include <sstream>

namespace sluice::cli {
namespace {

proxy::ResultSet result_of(std::vector<proxy::ResultColumn> columns,
                           const std::vector<std::vector<std::string>>& rows) {
  proxy::ResultSet result(std::move(columns), {.rows = 3, .bytes = 100'000});
  for (const auto& row : rows) {
    for (const std::string& cell : row) result.add_json(cell);
    result.end_row();
  }
  return result;
}

TEST(Table, LinesUpWhatATerminalShowsAndSaysThatItWasCut) {
  auto result =
      result_of({{"na\tme", "STRING"}, {"n", "DECIMAL(3,1)"}},
                {{R"("東京")", "1.5"}, {R"("e\u0301\u001b[H")", "null"}, {R"("a\nb")", "-20.0"}, {"null", "0"}});
  result.add_note("Masked.");
  std::ostringstream out;
  write_table(out, result);
  EXPECT_EQ(out.str(),
            "na\\tme         n\n"
            "---------  -----\n"
            "東京         1.5\n"
            "e\u0301\\u001b[H   NULL\n"
            "a\\nb       -20.0\n"
            "(3 rows; truncated, there are more)\n"
            "Note: Masked.\n");
}

TEST(Table, OneLongValueDoesNotPadEveryLine) {
  std::ostringstream out;
  write_table(out,
              result_of({{"a", "STRING"}, {"b", "STRING"}}, {{'"' + std::string(10'000, 'x') + '"', "1"}, {"1", "2"}}));
  EXPECT_LT(out.str().size(), 10'500);
}

TEST(Csv, AFieldIsNeverAFormula) {
  for (const auto& [text, field] : std::vector<std::pair<std::string, std::string>>{{"plain", "plain"},
                                                                                    {"a-b=c", "a-b=c"},
                                                                                    {"", R"("")"},
                                                                                    {"=1+1", "'=1+1"},
                                                                                    {"+49", "'+49"},
                                                                                    {"-x", "'-x"},
                                                                                    {"@x", "'@x"},
                                                                                    {"  =1", "'  =1"},
                                                                                    {"＝1", "'＝1"},
                                                                                    {"\tx", "\"'\tx\""},
                                                                                    {"a;=1", R"("a;=1")"},
                                                                                    {"a\",=1", R"("a"",=1")"},
                                                                                    {"a\n=1", "\"a\n=1\""}}) {
    EXPECT_EQ(csv_field(text), field);
  }
}

TEST(Csv, NumbersStayNumbersAndNullIsNotEmptyText) {
  const auto result = result_of({{"=n", "BIGINT"}, {"s", "STRING"}},
                                {{R"("-9007199254740993")", R"("")"}, {"-1", "null"}, {"null", R"("\u001b")"}});
  std::ostringstream file;
  std::ostringstream terminal;
  write_csv(file, result, false);
  write_csv(terminal, result, true);
  EXPECT_EQ(file.str(), "'=n,s\n-9007199254740993,\"\"\n-1,\n,\x1b\n");
  EXPECT_TRUE(terminal.str().ends_with("\n,\\u001b\n"));
}

}  // namespace
}  // namespace sluice::cli
