#include <gtest/gtest.h>

#include <fstream>
#include <iterator>

#include "support/case_file.h"
#include "support/decide.h"

namespace sluice::policy {
namespace {

ObjectName named(const std::string& name) { return resolve_table_name(name, {"main", "sales"}).value(); }

CatalogFacts catalog() {
  CatalogFacts facts;
  const auto add = [&](const std::string& name, std::vector<ColumnInfo> columns) {
    facts.tables[named(name)] =
        std::make_shared<TableInfo>(TableInfo{.name = named(name), .kind = "MANAGED", .columns = std::move(columns)});
  };
  const auto add_view = [&](const std::string& name, std::optional<Dependencies> reads) {
    facts.tables[named(name)] =
        std::make_shared<TableInfo>(TableInfo{.name = named(name), .kind = "VIEW", .dependencies = std::move(reads)});
  };
  const auto add_function = [&](const std::string& name, std::optional<Dependencies> reads) {
    facts.functions[named(name)] = std::make_shared<FunctionInfo>(named(name), std::move(reads));
  };
  add("customers", {{"id", "INT"},
                    {"name", "STRING"},
                    {"Email", "STRING"},
                    {"phone", "STRING"},
                    {"ssn", "STRING"},
                    {"born", "DATE"}});
  add("orders", {{"id", "BIGINT"}, {"region", "STRING"}, {"day", "DATE"}, {"note", "STRING"}});
  add("tickets", {{"team", "STRING"}});
  add("drifted", {{"id", "INT"}});
  add("staff", {{"id", "INT"}, {"ssn", "STRING"}});
  add("bronze", {{"_metadata", "STRING"}});
  add_view("open_view", Dependencies{.tables = {named("staff")}});
  add_view("order_view", Dependencies{.tables = {named("orders")}});
  add_view("inner_view", Dependencies{.tables = {named("secrets")}});
  add_view("outer_view", Dependencies{.tables = {named("staff"), named("inner_view")}});
  add_view("calling_view", Dependencies{.functions = {named("tools.peek")}});
  add_view("circular_view", Dependencies{.tables = {named("circular_view")}});
  add_view("opaque_view", std::nullopt);
  add_view("reports.payroll_total", Dependencies{.tables = {named("hr.salaries")}});
  add_function("tools.twice", Dependencies{});
  add_function("tools.peek", Dependencies{.tables = {named("secrets")}});
  add_function("tools.post", Dependencies{.reaches_outside = true});
  return facts;
}

std::string outcome(const Decision& decision) {
  if (!decision.verdict) return describe(decision.verdict.error());
  std::string text;
  for (const ApprovedStatement& statement : *decision.verdict) {
    text += (text.empty() ? "" : "\n") + statement.sql();
    for (const Parameter& parameter : statement.parameters()) {
      text += "\n:" + parameter.name + " " + parameter.type + " = " +
              (parameter.secret ? "(secret)" : parameter.value.value_or("NULL"));
    }
    for (const std::string& note : statement.notes()) text += "\n" + note;
  }
  return text;
}

// A case is `<principal>: <SQL>`. The request always carries a value for :day, and one that tries to set an attribute.
TEST(Decision, MatchesTheCases) {
  std::ifstream yaml("tests/policy/cases/decisions.yaml");
  const Policy policy = testing::policy_of({std::istreambuf_iterator<char>(yaml), {}});
  const CatalogFacts facts = catalog();
  testing::run_case_file("tests/policy/cases/decisions.txt", [&](const std::string& input) {
    const std::size_t colon = input.find(": ");
    return outcome(testing::decide(input.substr(colon + 2), *policy.find(input.substr(0, colon)), &facts,
                                   {{"day", "2026-01-02", "date"}, {"sluice_attribute_region", "US"}}));
  });
}

// A case is a file's roles, in which `r` is the role that the one principal has.
TEST(Policy, NamesTheCauseOfEachFault) {
  testing::run_case_file("tests/policy/cases/faults.txt", [](const std::string& roles) -> std::string {
    try {
      testing::policy_of("version: 1\nprincipals: {p: {roles: [r]}}\nroles:\n" + roles);
      return "loads";
    } catch (const ConfigError& error) {
      return error.what();
    }
  });
}

TEST(Policy, ReadsAFileAsPeopleSaveIt) {
  const Policy policy = testing::policy_of(
      "\xEF\xBB\xBF---\r\nversion: 1\r\nroles:\r\n"
      "  Base: &base\r\n    tables: {allow: MAIN.Sales.*}\r\n    limits: {bytes: 1.5 MiB, time: 90 S, rows: "
      "'1,000'}\r\n"
      "  More:\r\n    <<: *base\r\n    limits: {calls: 10 / Second, row_budget: Unlimited, rows: 5_000}\r\n"
      "principals:\r\n  Bot: {roles: [base, MORE]}\r\n");
  const auto access = policy.find("bot");
  EXPECT_TRUE(access->may_read({"main", "sales", "orders"}));
  const Limits expected{.rows = 1000,
                        .bytes = 1'572'864,
                        .time = std::chrono::seconds(90),
                        .calls = Quota{10, std::chrono::seconds(1)},
                        .row_budget = std::nullopt};
  EXPECT_TRUE(access->limits() == expected);
}

}  // namespace
}  // namespace sluice::policy
