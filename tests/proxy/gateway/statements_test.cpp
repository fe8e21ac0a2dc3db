#include "fixture.h"

namespace sluice::proxy {
namespace {

using Texts = std::vector<std::string>;

class Statements : public ::testing::Test, public Rig {
 protected:
  ResultSet rows_of(const std::string& sql) { return std::get<ResultSet>(run(sql).value()); }
};

TEST_F(Statements, TheRecordsTellTheWholeStory) {
  const std::string sql = "SELECT upper(:tag) FROM orders /* why */ WHERE id = 7";
  ASSERT_EQ(end_of(run(sql, {{.name = "tag", .value = "x"}})), "ok");
  const auto records = folder.records();
  ASSERT_EQ(records.size(), 2);
  expect_fields(records[0], R"({"event": "decision", "principal": "ada", "identified_by": "token", "client": "agent/1",
      "address": "192.0.2.1:4000", "entrance": "http", "tool": "run_sql", "trace_id": "trace-1", "verdict": "allow",
      "rule": null, "tables": ["main.sales.orders"], "functions": ["upper"], "catalog": "main", "schema": "sales",
      "parameters": [{"name": "tag", "type": "STRING", "value": "x"}],
      "facts": [{"table": "main.sales.orders", "kind": "MANAGED",
                 "columns": [{"name": "id", "type": "INT"}, {"name": "customer", "type": "INT"}]}]})");
  EXPECT_EQ(text_of(records[0], "sql"), sql);
  EXPECT_EQ(text_of(records[0], "sql_sent"), warehouse.executed.at(0));
  EXPECT_EQ(text_of(records[0], "policy"), settings->policy_hash);
  expect_fields(records[1], R"({"event": "outcome", "principal": "ada", "tables": ["main.sales.orders"],
      "statement_id": "statement-1", "rows": 3, "bytes": 39, "truncated": false, "error": null})");
  EXPECT_EQ(records[0].at("id"), records[1].at("id"));
  EXPECT_FALSE(log_text().contains("cell value"));
}

TEST_F(Statements, TheFingerprintIgnoresLiteralsAlone) {
  const auto fingerprint = [&](const std::string& sql) {
    EXPECT_EQ(end_of(run(sql)), "ok");
    return last("decision").at("fingerprint");
  };
  EXPECT_EQ(fingerprint("SELECT id FROM orders WHERE id = 1"), fingerprint("select id  from orders where id=22"));
  EXPECT_NE(fingerprint("SELECT id FROM orders WHERE id = 1"), fingerprint("SELECT id FROM orders WHERE id > 1"));
}

TEST_F(Statements, WhatIsRefusedIsRecordedAndNeverSent) {
  for (const auto& [sql, rule] :
       std::vector<std::pair<std::string, std::string>>{{"SELECT * FROM secrets", "table"},
                                                        {"SELECT * FROM leak", "table"},
                                                        {"SELECT ssn FROM customers", "column"},
                                                        {"SELECT 1; DROP TABLE orders", "read_only"},
                                                        {"SELEC \xff", "parse"},
                                                        {"SELECT 1" + std::string(2'000'000, ' '), "too_large"}}) {
    EXPECT_EQ(end_of(run(sql)), rule);
    expect_fields(last("decision"), R"({"verdict": "deny", "sql_sent": null, "rule": ")" + rule + "\"}");
  }
  EXPECT_EQ(warehouse.executed, Texts());
  EXPECT_EQ(folder.records().size(), 6);
  EXPECT_LT(log_text().size(), 30'000);
}

TEST_F(Statements, ALongStatementIsJudgedLikeAShortOne) {
  const std::string text(20'000, 'a');
  EXPECT_EQ(end_of(run("SELECT '" + text + "' FROM orders")), "ok");
  EXPECT_TRUE(text_of(last("decision"), "sql").contains(text));
  EXPECT_EQ(end_of(run("SELECT '" + text + "' FROM secrets")), "table");
}

TEST_F(Statements, FreeSqlNeedsItsOwnRight) {
  principal = "viewer";
  EXPECT_EQ(end_of(run("SELECT 1")), "tool");
  expect_fields(last("call"), R"({"verdict": "deny", "rule": "tool", "arguments": "{\"given\":\"argument\"}"})");
  EXPECT_EQ(end_of(call("sample_rows", &Gateway::run, SqlRequest{.sql = "SELECT 1"})), "tool");
  EXPECT_EQ(warehouse.executed, Texts());
  EXPECT_EQ(end_of(call("sample_rows", &Gateway::run, SqlRequest{.sql = "SELECT 1", .author = Author::tool})), "ok");
  EXPECT_TRUE(metrics.text().contains(R"({principal="viewer",result="refused",tool="_other"} 1)"));
}

TEST_F(Statements, TheCapHoldsWhateverTheWarehouseSends) {
  warehouse.rows = 5;
  EXPECT_FALSE(rows_of("SELECT * FROM orders").truncated());
  warehouse.rows = 50;
  const ResultSet rows = rows_of("SELECT * FROM orders");
  EXPECT_EQ(rows.row_count(), 5);
  EXPECT_TRUE(rows.truncated());
  expect_fields(last("outcome"), R"({"rows": 5, "truncated": true})");
}

TEST_F(Statements, TheRowBudgetCutsSaysSoAndThenRefuses) {
  settings = test_settings("rows: 5", "rows: 5, row_budget: 4/day");
  EXPECT_EQ(rows_of("SELECT * FROM orders").row_count(), 3);
  const ResultSet rest = rows_of("SELECT * FROM orders");
  EXPECT_EQ(rest.row_count(), 1);
  EXPECT_TRUE(rest.notes().at(0).contains("row budget"));
  EXPECT_EQ(end_of(run("SELECT * FROM orders")), "budget");
  EXPECT_EQ(warehouse.executed.size(), 2);
}

TEST_F(Statements, AByteBudgetThatFitsNoRowRefuses) {
  settings = test_settings("rows: 5", "byte_budget: 45/day");
  EXPECT_EQ(end_of(run("SELECT * FROM orders")), "ok");
  EXPECT_EQ(end_of(run("SELECT * FROM orders")), "budget");
  expect_fields(last("outcome"), R"({"verdict": "deny", "rule": "budget", "rows": null})");
}

TEST_F(Statements, ACallOverTheRateIsRecorded) {
  settings = test_settings("rows: 5", "calls: 1/day");
  EXPECT_EQ(end_of(run("SELECT 1")), "ok");
  EXPECT_EQ(end_of(run("SELECT 1")), "rate");
  expect_fields(last("call"), R"({"verdict": "deny", "rule": "rate"})");
}

TEST_F(Statements, SeveralRunInOrderAndStopAtAFailure) {
  ASSERT_EQ(end_of(run("SELECT 11; SELECT 22")), "ok");
  EXPECT_TRUE(warehouse.executed.at(0).contains("11") && warehouse.executed.at(1).contains("22"));
  const auto outcomes = folder.records({.event = "outcome"});
  expect_fields(outcomes.at(0), R"({"returned": false})");
  expect_fields(outcomes.at(1), R"({"returned": null})");

  warehouse.failure = Fault{FaultKind::statement, "failed"};
  EXPECT_EQ(end_of(run("SELECT 33; SELECT 44")), "statement");
  EXPECT_EQ(warehouse.executed.size(), 3);
}

TEST_F(Statements, AMasksKeyAndAWarehousesWordsStayOutOfSight) {
  std::string secret;
  warehouse.on_execute = [&](const policy::ApprovedStatement& statement, const RunOptions&) {
    for (const policy::Parameter& parameter : statement.parameters()) {
      if (parameter.secret) secret = *parameter.value;
    }
    warehouse.failure = Fault{FaultKind::statement, "cannot cast 'cell value' beside " + secret};
  };
  const auto answer = run("SELECT email FROM customers");
  ASSERT_FALSE(secret.empty());
  EXPECT_EQ(describe(answer.error()), "cannot cast 'cell value' beside [secret]");
  EXPECT_FALSE(log_text().contains(secret) || log_text().contains("cell value"));
  expect_fields(last("outcome"), R"({"verdict": "allow", "error": "statement", "statement_id": "statement-1"})");
}

TEST_F(Statements, AResultSaysThatItWasMasked) {
  EXPECT_NE(rows_of("SELECT email FROM customers").notes(), Texts());
  EXPECT_EQ(rows_of("SELECT id FROM orders").notes(), Texts());
}

TEST_F(Statements, WithoutLiteralsNoValueIsStored) {
  settings = test_settings("literals: true", "literals: false");
  EXPECT_EQ(end_of(run("SELECT 'PRIVATE', :p FROM orders WHERE id = 4242.42 -- PRIVATE",
                       {{.name = "p", .value = "PRIVATE"}})),
            "ok");
  EXPECT_EQ(end_of(run("SELECT 1 FROM 'PRIVATE")), "parse");
  EXPECT_EQ(end_of(call("describe_table", &Gateway::table, std::string("orders"))), "ok");
  for (const char* value : {"PRIVATE", "private", "4242.42", "argument"})
    EXPECT_FALSE(log_text().contains(value)) << value;
  EXPECT_EQ(folder.records({.table = "orders"}).size(), 3);
}

TEST_F(Statements, WithoutTheCatalogNothingRuns) {
  warehouse.catalog_failure = Fault{FaultKind::warehouse, "unreachable"};
  EXPECT_EQ(end_of(run("SELECT * FROM orders")), "warehouse");
  EXPECT_EQ(warehouse.executed, Texts());
  expect_fields(last("decision"), R"({"verdict": "undetermined", "tables": ["main.sales.orders"], "sql_sent": null})");
}

TEST_F(Statements, ACallThatThrowsIsRecorded) {
  warehouse.on_execute = [](const auto&, const auto&) { throw std::runtime_error("a bug"); };
  EXPECT_EQ(end_of(run("SELECT 1")), "warehouse");
  expect_fields(last("call"), R"({"error": "warehouse"})");
  EXPECT_TRUE(metrics.text().contains("\nsluice_statements_in_flight 0"));
}

TEST_F(Statements, CheckRunsNothing) {
  const Call checking = call_of("");
  EXPECT_TRUE(run_blocking(gateway.check(checking, {.sql = "SELECT * FROM orders"}))->verdict);
  EXPECT_FALSE(run_blocking(gateway.check(checking, {.sql = "SELECT * FROM leak"}))->verdict);
  EXPECT_EQ(warehouse.executed, Texts());
  EXPECT_EQ(folder.records({.event = "check"}).size(), 2);
}

// Fails each write and flush in turn: once, and then from there on.
TEST(NoRecordNoRun, HoldsWhicheverStepOfTheDiskFails) {
  for (const bool persists : {false, true}) {
    int refusals = 0;
    for (int step = 0;; ++step) {
      Rig rig;
      rig.disk.first_failure = step;
      rig.disk.last_failure = persists ? testing::FailingDisk::never : step;
      rig.warehouse.on_execute = [&](const policy::ApprovedStatement&, const RunOptions& options) {
        const std::string flushed = rig.log_text().substr(0, rig.disk.flushed_bytes);
        EXPECT_TRUE(flushed.contains(R"("event":"decision","id":")" + options.audit_id)) << "step " << step;
      };
      std::size_t answers = 0;
      for (const char* sql : {"SELECT * FROM orders", "SELECT * FROM customers", "SELECT 1"}) {
        const std::string end = end_of(rig.run(sql));
        EXPECT_TRUE(end == "ok" || end == "audit") << end;
        answers += end == "ok" ? 1 : 0;
        refusals += end == "audit" ? 1 : 0;
        EXPECT_EQ(rig.folder.records({.event = "outcome"}).size(), answers) << "step " << step;
      }
      if (rig.disk.steps <= step) break;
      rig.disk.first_failure = testing::FailingDisk::never;
      EXPECT_EQ(end_of(rig.run("SELECT 1")), "ok");
      EXPECT_EQ(rig.folder.verify().faults, Texts());
    }
    EXPECT_GE(refusals, 9) << "three statements, each with two writes and a flush";
  }
}

}  // namespace
}  // namespace sluice::proxy
