// Any text gets a decision. What is approved prints to text that gives the same tree, and that is approved again with
// the same tables.
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "grammar/parse.h"
#include "grammar/print.h"
#include "support/decide.h"
#include "support/tree_dump.h"

namespace {

using namespace sluice;

void require(bool holds, const std::string& law, const std::string& printed) {
  if (holds) return;
  std::cerr << law << ": " << printed << '\n';
  std::abort();
}

void check_round_trip(const std::string& text) {
  const sql::Script script = sql::parse(text).value();
  const std::string printed = sql::print(script.statements[0]);
  const auto again = sql::parse(printed);
  // Printing may add parentheses and quotes, and so pass a limit.
  if (!again && again.error().kind == sql::ParseErrorKind::too_large) return;
  require(again && testing::dump(again->statements) == testing::dump(script.statements), "another tree", printed);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const policy::Policy policy = testing::policy_of(R"(
    version: 1
    roles:
      open: {tables: {allow: [main.*], deny: [main.sales.secrets], write: [main.sales.t]}, history: true, files: [/x]}
      guard: {columns: {main.sales.t: {a: deny, b: hash}}, rows: {main.sales.t: c = 1}}
    principals: {open: {roles: open}, guarded: {roles: [open, guard]}})");
  static const policy::CatalogFacts catalog{
      .tables = {{{"main", "sales", "t"},
                  std::make_shared<policy::TableInfo>(policy::TableInfo{
                      .kind = "MANAGED",
                      .columns = {{"a", "INT"}, {"b", "STRING"}, {"c", "DECIMAL(9,2)"}, {"d", "TIMESTAMP"}}})}}};
  const std::string text(data, data + size);
  sql::without_literals(text);
  testing::decide(text, *policy.find("guarded"), &catalog);

  const policy::Decision first = testing::decide(text, *policy.find("open"));
  if (!first.verdict) return 0;
  check_round_trip(text);
  const std::string& printed = first.verdict->front().sql();
  const policy::Decision second = testing::decide(printed, *policy.find("open"));
  if (testing::verdict_of(second) == "too_large") return 0;
  require(second.verdict.has_value() && second.kind == first.kind, "another verdict", printed);
  require(second.tables == first.tables || printed.contains("`/x"), "other tables", printed);
  return 0;
}
