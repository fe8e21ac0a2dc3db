#include "proxy/review/stand_ins.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>

#include "grammar/parse.h"
#include "support/decide.h"
#include "support/random_query.h"

namespace sluice::proxy::review {
namespace {

void expect_same_decision(const std::string& text) {
  static const auto access =
      testing::policy_of(
          "{version: 1, roles: {r: {tables: {allow: ['*']}, history: true}}, principals: {p: {roles: r}}}")
          .default_principal();
  const std::string shape = sql::without_literals(text);
  // These name things by literals.
  if (shape.contains("identifier") || shape.contains("table_changes")) return;
  const policy::Decision original = testing::decide(text, *access);
  if (!original.verdict) return;
  const std::string restored = with_stand_ins(shape);
  const policy::Decision again = testing::decide(restored, *access);
  ASSERT_TRUE(again.verdict) << text << "\n" << restored << "\n" << describe(again.verdict.error());
  EXPECT_EQ(again.tables, original.tables) << text;
  EXPECT_EQ(again.functions, original.functions) << text;
}

TEST(StandIns, KeepTheDecisionForEveryKindOfNode) {
  std::ifstream file("tests/grammar/queries.sql");
  ASSERT_TRUE(file);
  for (std::string line; std::getline(file, line);) expect_same_decision(line);
}

TEST(StandIns, KeepTheDecisionForRandomQueries) {
  testing::RandomQuery queries(7);
  for (int i = 0; i < 300 && !HasFailure(); ++i) {
    std::string text = queries.next();
    std::ranges::replace(text, testing::table_slot, 't');
    expect_same_decision(text);
  }
}

TEST(StandIns, LeaveNamesAndOperatorsAlone) {
  EXPECT_EQ(with_stand_ins("select `a?`, b ?:: int, ? :: int from t"), "select `a?`, b ?:: int, 1 :: int from t");
}

TEST(StandIns, MendManyLiteralsOfOneKindAtOnce) {
  std::string text = "SELECT 1 FROM t WHERE d IN (DATE '2026-01-01'";
  for (int i = 0; i < 200; ++i) text += ", DATE '2026-01-02'";
  expect_same_decision(text + ") LIMIT 5");
}

}  // namespace
}  // namespace sluice::proxy::review
