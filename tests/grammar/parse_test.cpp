#include "grammar/parse.h"

#include <gtest/gtest.h>

#include "grammar/print.h"
#include "grammar/text.h"
#include "support/case_file.h"

namespace sluice::sql {
namespace {

std::string reprinted(const std::string& text) {
  const auto script = parse(text);
  if (script) return print(script->statements.back());
  const auto [line, column] = locate(text, script.error().at.offset);
  const std::string& hint = script.error().hint;
  return std::to_string(line) + ":" + std::to_string(column) + " " + script.error().message +
         (hint.empty() ? "" : "\n" + hint);
}

TEST(Parse, ExplainsErrors) { testing::run_case_file("tests/grammar/errors.txt", reprinted); }

TEST(Parse, FollowsSparksLexicalRules) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"SELECT 1 -- a\r, 2", "SELECT 1, 2"},
      {"SELECT 1 -- a\\\n, 2", "SELECT 1"},
      {"SELECT 1 -- a\\\\\n, 2", "SELECT 1"},
      {"SELECT 1 -- a\\\r\n, 2", "SELECT 1, 2"},
      {"SELECT 1 -- a\u2028, 2\f, 3", "SELECT 1"},
      {"SELECT 1--1", "SELECT 1"},
      {"SELECT 1 /*/ ' */, 2 /* /*+ */, 3", "SELECT 1, 2, 3"},
      {"SELECT /*+ h('*/') -- */\n */ 1", "SELECT /*+ h('*/') */ 1"},
      {"SELECT\u00A01,\u30002", "SELECT 1, 2"},
      {"SELECT 1from, 1e1from, 1e1 from, r'a''b'", "SELECT `1from`, `1e1from`, 1E1 AS `from`, 'ab'"},
      {"SELECT 'a' :p 'b'", "SELECT 'a' || :p || 'b'"},
      {"SELECT '\\200\\uD800\\u12'", "SELECT '200?u12'"},
      {"SELECT 1 select", "SELECT 1 AS `select`"},
      {"SELECT 1;; SELECT 2;", "SELECT 2"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(reprinted(text), expected) << text;
  for (const char* text : {"SELECT\u20291", "SELECT\u200B1", "\uFEFFSELECT 1", "SELECT \xFF", "SELECT ar'x'"}) {
    EXPECT_FALSE(parse(text)) << text;
  }
}

TEST(Parse, RecognisesOtherStatementsWithoutReadingThem) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"drop table t", "DROP"},
      {"CREATE FUNCTION f() AS $$ it's Python $$", "CREATE"},
      {"CREATE TABLE t LOCATION '/x' AS SELECT 1", "CREATE"},
      {"outer: BEGIN SELECT 1; END outer", "BEGIN"},
      {"FROM t INSERT INTO u SELECT *", "INSERT"},
      {"WITH a AS (SELECT 1) INSERT OVERWRITE DIRECTORY '/x' TABLE a", "INSERT"},
      {"SELECT 1; GRANT SELECT ON t TO x", "GRANT"},
      {"EXPLAIN FORMATTED VACUUM t", "EXPLAIN FORMATTED VACUUM"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(reprinted(text), expected) << text;
}

TEST(Parse, ReadsTypesAndSchemas) {
  EXPECT_EQ(print(parse_type("map<string,array<decimal(10, 2)>>").value()), "MAP<STRING, ARRAY<DECIMAL(10,2)>>");
  EXPECT_EQ(print(parse_schema("a int, order array<date>").value()), "STRUCT<`a`: INT, `order`: ARRAY<DATE>>");
  EXPECT_FALSE(parse_type("INT) OR (1"));
}

TEST(WithoutLiterals, LeavesNoValueEvenOfBrokenText) {
  EXPECT_EQ(without_literals("SELECT f( T.a,1.5 ) /* 7 */ FROM t WHERE b>='x' AND c = :P"),
            "select f (t.a, ?) from t where b >= ? and c = :p");
  EXPECT_EQ(without_literals("SELECT 'secret"), "select ?");
}

}  // namespace
}  // namespace sluice::sql
