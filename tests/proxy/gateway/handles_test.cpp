#include "fixture.h"
#include "proxy/gateway/handle.h"

namespace sluice::proxy {
namespace {

using Texts = std::vector<std::string>;

class Handles : public ::testing::Test, public Rig {
 protected:
  std::string start(const std::string& sql) {
    warehouse.is_slow = true;
    const Answer answer = run(sql).value();
    warehouse.is_slow = false;
    return std::get<Pending>(answer).handle;
  }
  Outcome<Answer> poll(const std::string& handle) { return call("poll_sql_result", &Gateway::poll, handle); }
  Outcome<> cancel(const std::string& handle) { return call("cancel_sql", &Gateway::cancel, handle); }
};

TEST_F(Handles, APollEndsTheStoryUnderTheSameId) {
  const std::string handle = start("SELECT email FROM customers");
  warehouse.is_slow = true;
  EXPECT_EQ(std::get<Pending>(poll(handle).value()).handle, handle);
  warehouse.is_slow = false;
  const auto rows = std::get<ResultSet>(poll(handle).value());
  EXPECT_EQ(rows.row_count(), 3);
  EXPECT_NE(rows.notes(), Texts());

  Texts events;
  for (const auto& record :
       folder.records({.id = std::string(text_of(last("decision"), "id")), .table = "customers"})) {
    events.emplace_back(text_of(record, "event"));
  }
  EXPECT_EQ(events, (Texts{"decision", "outcome", "poll", "outcome", "poll", "outcome"}));
}

TEST_F(Handles, AReplicaWithTheSameKeyServesIt) {
  Rig replica;
  EXPECT_EQ(end_of(replica.call("poll_sql_result", &Gateway::poll, start("SELECT 1"))), "ok");
  EXPECT_EQ(replica.warehouse.resumed, Texts{"statement-1"});
}

TEST_F(Handles, OnlyItsOwnerCanUseIt) {
  const std::string handle = start("SELECT 1");
  principal = "bob";
  EXPECT_EQ(describe(poll(handle).error()), describe(poll("nonsense").error()));
  EXPECT_EQ(end_of(cancel(handle)), "not_found");
  EXPECT_EQ(warehouse.resumed.size() + warehouse.cancelled.size(), 0);
  principal = "ada";
  EXPECT_EQ(end_of(cancel(handle)), "ok");
  EXPECT_EQ(warehouse.cancelled, Texts{"statement-1"});
  expect_fields(last("cancel"), R"({"principal": "ada", "statement_id": "statement-1"})");
}

TEST_F(Handles, NoCharacterOfItCanChange) {
  const std::string handle = sign({.statement_id = "s", .tables = {"a.b.c"}}, "ada", "key");
  EXPECT_EQ(read_handle(handle, "ada", "key")->tables, Texts{"a.b.c"});
  EXPECT_FALSE(read_handle(handle, "ada", "another key"));
  for (std::size_t at = 0; at < handle.size(); ++at) {
    std::string changed = handle;
    changed[at] ^= 1;
    EXPECT_FALSE(read_handle(changed, "ada", "key"));
    EXPECT_FALSE(read_handle(handle.substr(0, at), "ada", "key"));
  }
}

TEST_F(Handles, ItExpires) {
  Handle handle = *read_handle(start("SELECT 1"), "ada", "the key of handles");
  handle.deadline -= std::chrono::hours(2);
  EXPECT_EQ(end_of(poll(sign(handle, "ada", "the key of handles"))), "timeout");
}

TEST_F(Handles, EachPollIsJudgedUnderThePolicyOfTheMoment) {
  const std::string handle = start("SELECT * FROM customers");
  const std::vector<std::array<std::string_view, 3>> changes{
      {"deny: [main.sales.secrets]", "deny: [main.sales.orders]", "ok"},
      {"rows: 5", "rows: 2", "ok"},
      {"ada: {roles: [reader]", "ada: {roles: [browser]", "tool"},
      {"files: [/Workspace/Shared]", "files: []", "table"},
      {"email: hash", "email: redact", "table"},
      {"email: hash", "id: hash", "table"},
      {"region = :region", "region <> :region", "table"},
      {"region: EU", "region: US", "table"}};
  for (const auto& [from, to, end] : changes) {
    settings = test_settings(from, to);
    EXPECT_EQ(end_of(poll(handle)), end) << to;
  }
  EXPECT_EQ(warehouse.resumed.size(), 2);
  expect_fields(last("outcome"), R"({"rows": 2, "truncated": true})");

  settings = test_settings();
  const std::string other = start("SELECT * FROM orders");
  settings = test_settings("deny: [main.sales.secrets]", "deny: [main.sales.orders]");
  EXPECT_EQ(end_of(poll(other)), "table");
}

TEST_F(Handles, EachFetchIsCharged) {
  settings = test_settings("rows: 5", "row_budget: 6/day");
  const std::string handle = start("SELECT * FROM orders");
  EXPECT_EQ(end_of(poll(handle)), "ok");
  EXPECT_EQ(end_of(poll(handle)), "ok");
  EXPECT_EQ(end_of(poll(handle)), "budget");
}

TEST_F(Handles, ItHoldsAPlaceUntilItIsKnownToHaveEnded) {
  settings = test_settings("rows: 5", "concurrent: 1");
  const std::string handle = start("SELECT * FROM orders");
  EXPECT_EQ(end_of(run("SELECT 1")), "ok");
  EXPECT_EQ(warehouse.resumed.size(), 1);
  // The rows that were found by asking are kept.
  EXPECT_EQ(std::get<ResultSet>(poll(handle).value()).row_count(), 3);

  EXPECT_EQ(end_of(cancel(start("SELECT 2"))), "ok");
  EXPECT_EQ(end_of(run("SELECT 1")), "ok");
  EXPECT_EQ(warehouse.resumed.size(), 1);
}

TEST_F(Handles, AStatementWhoseHandleCannotLeaveIsStopped) {
  warehouse.is_slow = true;
  warehouse.on_execute = [&](const auto&, const auto&) { disk.first_failure = 0; };
  EXPECT_EQ(end_of(run("SELECT 1")), "audit");
  EXPECT_EQ(warehouse.cancelled, Texts{"statement-1"});
}

}  // namespace
}  // namespace sluice::proxy
