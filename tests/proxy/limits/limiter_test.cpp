#include "proxy/limits/limiter.h"

#include <gtest/gtest.h>

#include <boost/asio/io_context.hpp>
#include <csignal>
#include <thread>

#include "policy/policy.h"
#include "proxy/limits/turnstile.h"
#include "proxy/spawn.h"

namespace sluice::proxy {
namespace {

using namespace std::chrono_literals;

std::shared_ptr<const policy::Access> limited(const std::string& limits, const std::string& name = "agent") {
  const auto root = policy::Setting::parse(
      "{version: 1, roles: {r: {limits: {" + limits + "}}}, principals: {" + name + ": {roles: [r]}}}", "test.yaml");
  return policy::Policy::read(root).find(name);
}

template <typename T>
std::string verdict(const Outcome<T>& outcome) {
  return outcome ? "ok" : describe(outcome.error());
}

class Budgets : public testing::Test {
 public:
  Budgets() { std::filesystem::remove_all(folder); }
  ~Budgets() override { std::filesystem::remove_all(folder); }

  const std::filesystem::path folder = testing::TempDir() + "budgets-" + std::to_string(::getpid());
};

TEST_F(Budgets, LowerTheCapAndThenRefuse) {
  Limiter limiter(folder);
  const auto access = limited("row_budget: 1500/day");
  EXPECT_EQ(run_blocking(limiter.allowance(*access))->rows, 1'000U);
  EXPECT_EQ(run_blocking(limiter.charge(*access, 1'000, 10))->rows, 500U);
  EXPECT_EQ(run_blocking(limiter.allowance(*access))->rows, 500U);
  EXPECT_EQ(verdict(run_blocking(limiter.charge(*access, 501, 10))),
            "Refused (budget): This result needs more than is left of your budget of 1500 rows per day. "
            "Try again in 24 hours.");
  EXPECT_EQ(run_blocking(limiter.charge(*access, 500, 10))->bytes, 200'000'000U - 20);
  EXPECT_EQ(verdict(run_blocking(limiter.allowance(*access))),
            "Refused (budget): You have used up your budget of 1500 rows per day. Try again in 24 hours.");
  EXPECT_EQ(verdict(run_blocking(limiter.allowance(*limited("row_budget: 1500/day", "other")))), "ok");
}

TEST_F(Budgets, CountBytesPackedIntoOneRow) {
  Limiter limiter(folder);
  const auto access = limited("row_budget: unlimited, byte_budget: 1KB/h");
  const BudgetLeft left = *run_blocking(limiter.charge(*access, 1, 900));
  EXPECT_EQ(left.rows, std::nullopt);
  EXPECT_EQ(run_blocking(limiter.allowance(*access))->bytes, 100U);
  EXPECT_TRUE(verdict(run_blocking(limiter.charge(*access, 1, 101))).contains("1000 bytes per hour"));
}

// Each Limiter opens the file for itself, and so locks against the others as a process does.
TEST_F(Budgets, HoldAcrossThreadsAndLimiters) {
  const auto access = limited("row_budget: 700/day");
  std::array<Limiter, 2> limiters{Limiter(folder), Limiter(folder)};
  std::atomic<int> granted = 0;
  std::vector<std::jthread> threads;
  for (std::size_t i = 0; i < 4; ++i) {
    threads.emplace_back([&, i] {
      for (int call = 0; call < 100; ++call) granted += run_blocking(limiters[i % 2].charge(*access, 3, 1)) ? 3 : 0;
    });
  }
  threads.clear();
  EXPECT_EQ(granted, 699);
}

TEST_F(Budgets, SurviveAKill) {
  const auto access = limited("row_budget: 100/day");
  const auto charge_and_die = [&] {
    Limiter limiter(folder);
    if (run_blocking(limiter.charge(*access, 70, 1))) std::raise(SIGKILL);
  };
  EXPECT_EXIT(charge_and_die(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(run_blocking(Limiter(folder).allowance(*access))->rows, 30U);
}

TEST_F(Budgets, KeepWhatWasSpentWhenTheAmountChanges) {
  Limiter limiter(folder);
  ASSERT_TRUE(run_blocking(limiter.charge(*limited("row_budget: 100/day"), 100, 1)));
  EXPECT_EQ(run_blocking(limiter.allowance(*limited("row_budget: 130/day")))->rows, 30U);
}

TEST_F(Budgets, StartAfreshWhenTheFileIsEmptied) {
  Limiter limiter(folder);
  const auto access = limited("row_budget: 100/day");
  ASSERT_TRUE(run_blocking(limiter.charge(*access, 100, 1)));
  std::filesystem::resize_file(folder / "budgets.v1", 0);
  EXPECT_EQ(run_blocking(limiter.charge(*access, 1, 1))->rows, 99U);
}

TEST(Turnstile, RefusesPastTheRate) {
  const auto turnstile = std::make_shared<Turnstile>();
  const auto access = limited("calls: 2/h");
  EXPECT_TRUE(run_blocking(turnstile->admit(*access, {})));
  EXPECT_TRUE(run_blocking(turnstile->admit(*access, {})));
  EXPECT_EQ(verdict(run_blocking(turnstile->admit(*access, {}))),
            "Refused (rate): You have reached your limit of 2 calls per hour. Try again in 60 minutes.");
}

Task<> pass(Turnstile& turnstile, const policy::Access& access, std::string name, std::stop_token stop,
            std::string& log) {
  const auto admission = co_await turnstile.admit(access, std::move(stop));
  log += admission ? name : '!' + name;
}

TEST(Turnstile, QueuesInOrderAndKeepsPrincipalsApart) {
  const auto turnstile = std::make_shared<Turnstile>(QueueLimits{.length = 3, .wait = 60s});
  const auto noisy = limited("concurrent: 1");
  const auto quiet = limited("concurrent: 1", "quiet");
  Admission held = *run_blocking(turnstile->admit(*noisy, {}));

  boost::asio::io_context loop;
  std::string log;
  std::stop_source stop;
  for (const std::string name : {"a", "b", "c", "d"}) {
    spawn(loop.get_executor(), pass(*turnstile, *noisy, name, name == "b" ? stop.get_token() : std::stop_token(), log));
  }
  spawn(loop.get_executor(), pass(*turnstile, *quiet, "q", {}, log));
  loop.poll();
  stop.request_stop();
  loop.poll();
  EXPECT_EQ(log, "!dq!b");
  held.reset();
  loop.run();
  EXPECT_EQ(log, "!dq!bac");
}

TEST(Turnstile, GivesUpWaiting) {
  const auto turnstile = std::make_shared<Turnstile>(QueueLimits{.wait = 1ms});
  const auto access = limited("concurrent: 1");
  Admission held = *run_blocking(turnstile->admit(*access, {}));
  EXPECT_TRUE(verdict(run_blocking(turnstile->admit(*access, {}))).contains("1 at once. Try again in"));
  held.reset();
  EXPECT_TRUE(run_blocking(turnstile->admit(*access, {})));
}

}  // namespace
}  // namespace sluice::proxy
