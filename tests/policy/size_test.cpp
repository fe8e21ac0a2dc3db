// No input crashes or stalls any stage, and what is merely long passes.
#include <gtest/gtest.h>

#include "grammar/parse.h"
#include "support/decide.h"

namespace sluice::policy {
namespace {

std::string times(std::size_t count, const std::string& piece) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += piece;
  return text;
}

std::string verdict(const std::string& sql) {
  static const auto access =
      testing::policy_of("{version: 1, roles: {r: {tables: {allow: [main.*]}}}, principals: {p: {roles: r}}}")
          .default_principal();
  return testing::verdict_of(testing::decide(sql, *access));
}

struct Nest {
  std::string before, open, middle, close;
  std::string at(std::size_t depth) const { return before + times(depth, open) + middle + times(depth, close); }
};

TEST(Size, NestingPassesUpToTheLimitAndNoFurther) {
  const std::vector<Nest> nests{
      {"SELECT ", "(", "1", ")"},
      {"", "(", "SELECT 1", ")"},
      {"SELECT ", "(SELECT ", "1", ")"},
      {"", "SELECT * FROM (", "SELECT 1", ")"},
      {"SELECT * FROM ", "(t JOIN ", "t", ")"},
      {"", "WITH a AS (", "SELECT 1", ") TABLE a"},
      {"SELECT ", "abs(", "1", ")"},
      {"SELECT ", "a[", "1", "]"},
      {"SELECT ", "position(", "a", " IN b)"},
      {"SELECT ", "CASE WHEN end THEN ", "1", " END"},
      {"SELECT ", "a OR a AND a = a | a ^ a & a << a + a * (", "1", ")"},
      {"SELECT a::", "ARRAY<", "INT", ">"},
      {"SELECT ", "NOT ", "a", ""},
      {"SELECT ", "- ", "a", ""},
      {"SELECT ", "x -> ", "a", ""},
      {"SELECT ", "", "a", "[0]"},
      {"SELECT ", "", "a", "::int"},
  };
  for (const Nest& nest : nests) {
    EXPECT_EQ(verdict(nest.at(sql::max_nesting)), "allow") << nest.at(2);
    EXPECT_EQ(verdict(nest.at(sql::max_nesting + 1)), "too_large") << nest.at(2);
    EXPECT_EQ(verdict(nest.at(5'000)), "too_large") << nest.at(2);
  }
  EXPECT_EQ(verdict("TABLE t" + times(5'000, " |> WHERE a UNION TABLE t")), "too_large");
  EXPECT_EQ(verdict("SELECT " + times(150, "(") + "a" + times(150, times(150, "[0]") + ")")), "too_large");
}

TEST(Size, LongFlatStatementsPass) {
  for (const std::string& sql : {
           "SELECT 1 FROM t WHERE a IN (0" + times(20'000, ", 1") + ")",
           "SELECT 1 FROM t WHERE a = 0" + times(5'000, " OR a = 1"),
           "SELECT 0" + times(5'000, " + a - 1"),
           "SELECT 0" + times(5'000, ", inline(a) (k, v)"),
           "SELECT 0" + times(1'000, " UNION ALL SELECT a FROM t INTERSECT TABLE t"),
           "SELECT 1 FROM t" + times(2'000, " JOIN t USING (a), t"),
           "SELECT * FROM VALUES (0)" + times(5'000, ", (a)"),
           "WITH a AS (SELECT 1)" + times(2'000, ", a AS (TABLE a)") + " TABLE a",
           "TABLE t" + times(2'000, " |> WHERE a |> LIMIT 1"),
           "SELECT CASE" + times(2'000, " WHEN a THEN 1") + " END",
           "SELECT a" + times(5'000, ".b") + ", ''" + times(5'000, " 'a'"),
           "SELECT " + times(5'000, "/*") + times(5'000, "*/") + " 1",
       }) {
    EXPECT_EQ(verdict(sql), "allow") << sql.substr(0, 60);
  }
}

// Work that grew with the square of the width would not end in time.
TEST(Size, AWideTableMayHaveAMaskOnNearlyEveryColumn) {
  constexpr int width = 20'000;
  TableInfo table{.name = {"main", "sales", "t"}, .kind = "MANAGED", .columns = {{"id", "INT"}}};
  std::string masks;
  for (int i = 0; i < width; ++i) {
    table.columns.push_back({'c' + std::to_string(i), "INT"});
    masks += table.columns.back().name + (i % 2 == 0 ? ": deny, " : ": redact, ");
  }
  const auto access = testing::policy_of(
                          "{version: 1, principals: {p: {roles: r}}, roles: {r: {tables: {allow: [main.*]}, "
                          "rows: {main.sales.t: id > 0}, columns: {main.sales.t: {" +
                          masks + "}}}}}")
                          .default_principal();
  CatalogFacts facts;
  facts.tables[table.name] = std::make_shared<TableInfo>(table);
  const auto verdict_on = [&](const std::string& sql) {
    return testing::verdict_of(testing::decide(sql, *access, &facts));
  };
  EXPECT_EQ(verdict_on("SELECT c1 FROM main.sales.t WHERE id = 1" + times(5'000, " AND c19999 = 1")), "allow");
  EXPECT_EQ(verdict_on("SELECT t.c19998 FROM main.sales.t"), "column");
  EXPECT_EQ(verdict_on("SELECT 1 FROM main.sales.t" + times(5'000, ", main.sales.t")), "too_large");
}

TEST(Size, TextPassesUpToOneMebibyte) {
  const std::string sql = "SELECT 1" + std::string(sql::max_text_bytes - 8, ' ');
  EXPECT_EQ(verdict(sql), "allow");
  EXPECT_EQ(verdict(sql + ' '), "too_large");
}

}  // namespace
}  // namespace sluice::policy
