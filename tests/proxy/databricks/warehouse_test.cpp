// What takes minutes through the gateway, with limits short enough for every commit.
#include "proxy/warehouse.h"

#include <gtest/gtest.h>

#include <atomic>

#include "policy/policy.h"
#include "proxy/databricks/databricks.h"
#include "scripted_server.h"

namespace sluice::proxy {
namespace {

using namespace std::chrono_literals;
using Reply = ScriptedServer::Reply;

policy::ApprovedStatement approved(const std::string& sql) {
  const auto access = policy::Policy::read(
                          policy::Setting::parse(
                              "{version: 1, roles: {r: {tables: {allow: ['*']}}}, principals: {p: {roles: [r]}}}", "f"))
                          .default_principal();
  const policy::CatalogFacts facts;
  return policy::authorize(policy::resolve({.sql = sql, .defaults = {"c", "s"}}, *access), *access, &facts)
      .verdict.value()
      .front();
}

class DatabricksWarehouse : public ::testing::Test {
 protected:
  std::unique_ptr<Warehouse> open() {
    return open_databricks_warehouse(
        {.host = server.url(), .warehouse_id = "w", .principal_credentials = {{"own", {.token = {"OWN_TOKEN"}}}}},
        {{"DATABRICKS_TOKEN", "shared-token"}, {"OWN_TOKEN", "own-token"}});
  }

  Execution execute(const std::string& sql = "SELECT 1") {
    return run_blocking(warehouse->execute(approved(sql), errand, options));
  }
  Execution resume() {
    options.hand_back_at = Clock::time_point::max();
    return run_blocking(warehouse->resume("s1", errand, options));
  }
  void hand_back() {
    options.hand_back_at = Clock::now();
    const Execution execution = execute();
    ASSERT_EQ(summary(execution), "still running");
    ASSERT_EQ(execution.statement_id, "s1");
  }

  static std::string summary(const Execution& execution) {
    if (!execution.outcome) return describe(execution.outcome.error());
    const auto* rows = std::get_if<ResultSet>(&*execution.outcome);
    return rows != nullptr ? rows->cell_text(0, 0) : "still running";
  }

  void await_state(std::string_view wanted) {
    for (const auto end = Clock::now() + 30s; state.load() != wanted; std::this_thread::sleep_for(5ms)) {
      ASSERT_LT(Clock::now(), end);
    }
  }

  Reply answer(const std::string& request) {
    if (request.contains("/unity-catalog/"))
      return request.contains("own-token") ? Reply{R"({"error_code":"TABLE_DOES_NOT_EXIST"})", 404}
                                           : Reply{object.load()};
    if (request.contains("/cancel")) {
      if (cancels_to_lose-- <= 0) state = after_cancel_state.load();
      return {"{}"};
    }
    const std::string now = state.load();
    // Reading the last chunk closes a statement.
    if (now == "SUCCEEDED") state = "CLOSED";
    return {
        R"({"statement_id":"s1","status":{"state":")" + now +
        R"("},"manifest":{"schema":{"columns":[{"name":"n","type_text":"INT"}]}},"result":{"data_array":[["7"]]}})"};
  }

  std::atomic<const char*> state = "RUNNING";
  std::atomic<const char*> after_cancel_state = "CANCELED";
  std::atomic<int> cancels_to_lose = 0;
  std::atomic<const char*> object = R"({"name":"t"})";
  ScriptedServer server{[this](const std::string& request) { return answer(request); }};
  std::unique_ptr<Warehouse> warehouse = open();
  Errand errand{.principal = "p"};
  RunOptions options{.cap = {10, 1'000}, .time_limit = 1min};
};

TEST_F(DatabricksWarehouse, AStatementThatIsHandedBackOutlivesItsProcess) {
  hand_back();
  warehouse = open();
  state = "SUCCEEDED";
  EXPECT_EQ(summary(resume()), "7");
  EXPECT_EQ(server.count("/cancel"), 0);
}

TEST_F(DatabricksWarehouse, AStatementThatNobodyPollsIsCancelledAtItsTimeLimit) {
  options.time_limit = 1s;
  hand_back();
  await_state("CANCELED");
  EXPECT_TRUE(summary(resume()).contains("ran past its time limit of 1 s"));
}

TEST_F(DatabricksWarehouse, WaitingToStartHasALimitOfItsOwn) {
  state = "PENDING";
  options.time_limit = 1ms;
  options.start_limit = 200ms;
  EXPECT_TRUE(summary(execute()).contains("did not start the statement within 200 ms"));
  EXPECT_STREQ(state, "CANCELED");
}

TEST_F(DatabricksWarehouse, AResultThatTheWatchSawIsKeptForThePoll) {
  options.time_limit = 1s;
  hand_back();
  state = "SUCCEEDED";
  await_state("CLOSED");
  EXPECT_EQ(summary(resume()), "7");
}

TEST_F(DatabricksWarehouse, AStatementThatBeatsItsCancelIsReportedAsDone) {
  after_cancel_state = "SUCCEEDED";
  options.time_limit = 10ms;
  EXPECT_EQ(summary(execute()), "7");
}

TEST_F(DatabricksWarehouse, ACancelThatIsLostIsSentAgain) {
  cancels_to_lose = 1;
  options.time_limit = 10ms;
  EXPECT_TRUE(summary(execute()).contains("Sluice keeps trying"));
  await_state("CANCELED");
}

TEST_F(DatabricksWarehouse, AnInterruptedPollLeavesTheStatementToItsHandle) {
  hand_back();
  std::stop_source stop;
  stop.request_stop();
  errand.stop = stop.get_token();
  EXPECT_EQ(summary(resume()), "The call was cancelled.");
  EXPECT_STREQ(state, "RUNNING");
  EXPECT_TRUE(run_blocking(warehouse->cancel("s1", errand)));
  EXPECT_STREQ(state, "CANCELED");
}

TEST_F(DatabricksWarehouse, TheNamespaceIsSentOnlyWithAStatementThatAsksForIt) {
  for (const char* sql : {"SELECT 1", "SELECT current_schema()"}) {
    state = "SUCCEEDED";
    EXPECT_EQ(summary(execute(sql)), "7");
    EXPECT_EQ(server.count(R"("catalog":"c","schema":"s")"), server.count("current_schema"));
  }
}

TEST_F(DatabricksWarehouse, APlanIsNeverHandedBack) {
  options.hand_back_at = Clock::now();
  EXPECT_TRUE(summary(execute("EXPLAIN SELECT 1")).contains("Try again"));
  EXPECT_STREQ(state, "CANCELED");
}

TEST_F(DatabricksWarehouse, TheCacheDoesNotCrossCredentials) {
  const policy::ObjectName name{"c", "s", "t"};
  for (int round = 0; round < 2; ++round) {
    EXPECT_NE(run_blocking(warehouse->table(name, errand)).value(), nullptr);
    EXPECT_EQ(run_blocking(warehouse->table(name, {.principal = "own"})).value(), nullptr);
  }
  EXPECT_EQ(server.count("shared-token"), 1);
}

TEST_F(DatabricksWarehouse, ANameCannotReachAnotherObject) {
  for (const policy::ObjectName& name : {policy::ObjectName{"c.s", "t", ""}, {"c", "s", "../t"}}) {
    EXPECT_EQ(run_blocking(warehouse->table(name, errand)).value(), nullptr);
  }
  EXPECT_EQ(server.count("GET"), 0);
  EXPECT_FALSE(run_blocking(warehouse->table({"c", "s", "t?x#"}, errand)));
  EXPECT_EQ(server.count("/tables/c.s.t%3Fx%23 "), 1);
}

TEST_F(DatabricksWarehouse, AbsentDependenciesAreUnknownAndStrangeOnesReachOutside) {
  EXPECT_FALSE(run_blocking(warehouse->function({"c", "s", "t"}, errand)).value()->dependencies);
  object = R"({"name":"f","routine_dependencies":{"dependencies":[{"table":{"table_full_name":"A.b.c"}},
    {"function":{"function_full_name":"a.b.g"}},{"connection":{"connection_name":"x"}}]}})";
  const auto reads = run_blocking(warehouse->function({"c", "s", "f"}, errand)).value()->dependencies.value();
  EXPECT_EQ(policy::dotted(reads.tables.at(0)), "a.b.c");
  EXPECT_EQ(policy::dotted(reads.functions.at(0)), "a.b.g");
  EXPECT_TRUE(reads.reaches_outside);
}

}  // namespace
}  // namespace sluice::proxy
