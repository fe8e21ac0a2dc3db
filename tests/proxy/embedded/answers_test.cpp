#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <cmath>
#include <fstream>

#include "embedded_fixture.h"
#include "proxy/embedded/translate/function_table.h"
#include "proxy/paths.h"

namespace sluice::proxy {
namespace {

namespace json = boost::json;

// The recorded answers hold every fraction as a double, and timestamps to the second.
bool is_same(const json::value& want, const json::value& got) {
  if (want.is_array()) return got.is_array() && std::ranges::equal(want.get_array(), got.get_array(), is_same);
  if (want.is_number()) return got.is_number() && std::abs(want.to_number<double>() - got.to_number<double>()) < 1e-9;
  return want == got || (want.is_string() && got == json::value(std::string(want.get_string()) + ".000Z"));
}

TEST(Answers, AreThoseRecordedFromSpark) {
  const Embedded demo;
  std::ifstream file("tests/proxy/embedded/spark_answers.jsonl");
  int count = 0;
  for (std::string line; std::getline(file, line); ++count) {
    const json::object recorded = json::parse(line).as_object();
    const std::string got = demo.rows(std::string(recorded.at("sql").as_string()));
    if (recorded.contains("error")) {
      EXPECT_HOLDS(got, std::string(recorded.at("error").as_string()));
    } else {
      EXPECT_TRUE(got.starts_with("[[") && is_same(recorded.at("rows"), json::parse(got))) << line << "\ngot " << got;
    }
  }
  EXPECT_GT(count, 70);
}

void check_cases(const char* path) {
  const Embedded demo;
  std::ifstream file(path);
  int count = 0;
  for (std::string sql, wanted; std::getline(file, sql);) {
    if (sql.empty() || sql.starts_with('#')) continue;
    std::getline(file, wanted);
    const std::string got = demo.rows(sql);
    EXPECT_TRUE(got.starts_with(wanted)) << sql << "\ngot " << got;
    ++count;
  }
  EXPECT_GT(count, 20);
}

TEST(Answers, AreThoseWrittenDown) { check_cases("tests/proxy/embedded/answers.txt"); }
TEST(Writes, AreThoseWrittenDown) { check_cases("tests/proxy/embedded/writes.txt"); }

TEST(Answers, HaveDatabricksNamesAndTypes) {
  const Embedded demo;
  const auto result =
      demo.run("SELECT CARRIER_ID, count(*), sum(cost_usd) / 2, max(ship_date) AS latest FROM shipments GROUP BY 1");
  EXPECT_HOLDS(
      result.value().to_json(),
      R"x({"columns":["CARRIER_ID","count(1)","(sum(cost_usd) / 2)","latest"],"types":["INT","BIGINT","DECIMAL(24,6)","DATE"])x");
}

TEST(Parameters, AreValuesOfTheirType) {
  const Embedded demo;
  EXPECT_EQ(
      demo.rows(
          "SELECT :text, :day + 1, :price * 2, :none, typeof(:unused) FROM lanes WHERE miles > :miles LIMIT :count",
          {{"text", "'); DROP TABLE lanes; --"},
           {"day", "2026-02-28", "DATE"},
           {"price", "1.25", "DECIMAL(4,2)"},
           {"none", std::nullopt, "VOID"},
           {"unused", "1", "BIGINT"},
           {"miles", "1000", "INT"},
           {"count", "1", "INT"}}),
      R"([["'); DROP TABLE lanes; --","2026-03-01",2.50,null,"bigint"]])");
  EXPECT_HOLDS(demo.rows("SELECT :n", {{"n", "1.5", "INT"}}), "The value of :n is not a valid \"INT\"");
}

// The list in the docs, from its first heading on.
std::string function_list() {
  constexpr std::size_t line_width = 118;
  std::map<std::string_view, std::string> sections;
  for (const std::string_view name : embedded::function_names()) {
    std::string& text = sections[embedded::find_function(name)->section];
    if (!text.empty()) text += text.size() - (text.rfind('\n') + 1) + name.size() + 3 > line_width ? ",\n" : ", ";
    text += "`" + std::string(name) + "`";
  }
  return embedded::joined(sections, "", [](const auto& section) {
    return "\n## " + std::string(section.first) + "\n\n" + section.second + "\n";
  });
}

TEST(Functions, AreListedInTheDocs) {
  EXPECT_GE(embedded::function_names().size(), 250U);
  const char* path = "docs/embedded-functions.md";
  const std::string docs = read_file(path);
  const std::string wanted = docs.substr(0, docs.find("\n## ")) + function_list();
  if (std::getenv("SLUICE_REWRITE_CASES") != nullptr) std::ofstream(path) << wanted;
  EXPECT_EQ(docs, wanted) << "Run this test with SLUICE_REWRITE_CASES=1 to write the list again.";
}

}  // namespace
}  // namespace sluice::proxy
