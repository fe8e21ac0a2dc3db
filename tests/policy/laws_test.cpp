// What must hold for any query and any policy.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "support/decide.h"
#include "support/random_query.h"

namespace sluice::policy {
namespace {

using testing::decide;
using testing::verdict_of;

// Fills the slot with this number with `planted`, and the others with an allowed table.
std::string fill(const std::string& shape, std::ptrdiff_t slot, const std::string& planted) {
  std::string text;
  for (const char c : shape) text += c != testing::table_slot ? std::string(1, c) : slot-- == 0 ? planted : "orders";
  return text;
}

TEST(Laws, ADeniedTableIsFoundWhereverItStands) {
  const auto access = testing::policy_of(R"(
    version: 1
    roles: {r: {tables: {allow: [main.*], deny: [main.sales.secrets]}, history: true}}
    principals: {p: {roles: [r]}})")
                          .default_principal();
  const std::vector<std::string> spellings{"secrets", "SALES.Secrets", "`main`./**/sales.`ſecrets`",
                                           "IDENTIFIER('sec' 'rets')"};
  testing::RandomQuery queries(3);
  std::mt19937 random(4);
  for (int planted = 0; planted < 1000 && !HasFailure();) {
    const std::string shape = queries.next();
    const std::ptrdiff_t slots = std::ranges::count(shape, testing::table_slot);
    if (slots == 0) continue;
    ++planted;
    const std::string clean = fill(shape, -1, "");
    ASSERT_EQ(verdict_of(decide(clean, *access)), "allow") << clean;
    const std::string dirty =
        fill(shape, static_cast<std::ptrdiff_t>(random()) % slots, spellings[random() % spellings.size()]);
    EXPECT_EQ(verdict_of(decide(dirty, *access)), "table") << dirty;
  }
}

class RandomRoles {
 public:
  std::string pick(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }
  std::string table() { return pick({"a", "b"}) + "." + pick({"s", "t"}) + "." + pick({"x1", "x2", "y1"}); }
  std::string pattern() {
    return "'" + pick({"a", "b", "*"}) + "." + pick({"s", "t", "*"}) + "." + pick({"x1", "y1", "x*", "*"}) + "'";
  }

  std::string role() {
    return "{tables: {" + pick({"allow", "allow", "write", "deny"}) + ": [" + pattern() + ", " + pattern() + "]}" +
           pick({"", ", trusted: [" + table() + "]"}) + pick({"", ", history: true"}) +
           pick({"",
                 ", columns: {" + table() + ": {c: " + pick({"deny", "hash", "last4", "redact", "upper(c)"}) + "}}"}) +
           pick({"", ", rows: {" + table() + ": " + pick({"c > 1", "d = 2"}) + "}"}) +
           pick({"", ", limits: {rows: " + pick({"5", "5000"}) + ", calls: " + pick({"60/min", "1/s", "unlimited"}) +
                         "}"}) +
           "}";
  }
  // Roles r0 to r3, and whatever `more` adds.
  Policy policy(const std::string& more = "") {
    std::string yaml = "version: 1\nroles:\n" + more;
    for (const char* name : {"r0", "r1", "r2", "r3"}) yaml += std::string("  ") + name + ": " + role() + "\n";
    return testing::policy_of(yaml);
  }
  std::vector<std::string> shuffled(std::vector<std::string> names) {
    std::ranges::shuffle(names, random_);
    return names;
  }

 private:
  std::mt19937 random_{5};
};

TEST(Laws, ADenyAlwaysWins) {
  RandomRoles random;
  int allowed_without = 0;
  for (int i = 0; i < 200; ++i) {
    const std::string table = random.table();
    const Policy policy = random.policy("  stop: {tables: {deny: [" + table + "]}}\n");
    const auto without = policy.access_for("p", std::vector<std::string>{"r0", "r1", "r2", "r3"}, {});
    const auto with = policy.access_for("p", random.shuffled({"r0", "r1", "r2", "r3", "stop"}), {});
    for (const std::string& sql : {"TABLE " + table, "DESCRIBE " + table, "DELETE FROM " + table}) {
      allowed_without += decide(sql, *without).verdict ? 1 : 0;
      EXPECT_FALSE(decide(sql, *with).verdict) << sql;
    }
  }
  EXPECT_GT(allowed_without, 100);
}

TEST(Laws, TheOrderOfRolesNeverMatters) {
  RandomRoles random;
  const auto outcome = [](const Decision& decision) {
    return decision.verdict ? decision.verdict->front().sql() : describe(decision.verdict.error());
  };
  for (int i = 0; i < 200; ++i) {
    const Policy policy = random.policy();
    const auto one = policy.access_for("p", random.shuffled({"r0", "r1", "r2", "r3"}), {});
    const auto other = policy.access_for("p", random.shuffled({"r0", "r1", "r2", "r3"}), {});
    EXPECT_TRUE(one->limits() == other->limits());
    for (int j = 0; j < 6; ++j) {
      const std::string sql =
          random.pick({"SELECT c FROM ", "DELETE FROM "}) + random.table() + random.pick({"", "", "@v1"});
      EXPECT_EQ(outcome(decide(sql, *one)), outcome(decide(sql, *other)));
    }
  }
}

}  // namespace
}  // namespace sluice::policy
