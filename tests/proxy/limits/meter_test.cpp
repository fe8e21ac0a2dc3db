#include "proxy/limits/meter.h"

#include <gtest/gtest.h>

#include <random>

#include "proxy/limits/wording.h"

namespace sluice::proxy {
namespace {

using namespace std::chrono_literals;

constexpr WallTime noon{500'000h};

TEST(Meter, GivesBackWhatHasAgedOut) {
  const policy::Quota quota{100, 1h};
  Meter meter;
  meter.spend(60, quota, noon);
  meter.spend(40, quota, noon + 30min);
  EXPECT_EQ(meter.left(quota, noon + 59min), 0U);
  EXPECT_EQ(meter.left(quota, noon + 60min), 60U);
  EXPECT_EQ(meter.wait_for(60, quota, noon + 45min), 15min);
  EXPECT_EQ(meter.wait_for(61, quota, noon + 45min), 45min);
  EXPECT_EQ(meter.wait_for(9'999, quota, noon + 45min), 45min);
}

TEST(Meter, ForgetsSpendingFromAClockThatWasFarAhead) {
  const policy::Quota quota{100, 1h};
  Meter meter;
  meter.spend(100, quota, noon + 1'000h);
  EXPECT_EQ(meter.left(quota, noon), 100U);
  EXPECT_EQ(meter.left(quota, noon + 1'000h - 5min), 0U);
}

// Against an exact list: it never allows more than the quota, and holds back at most one slice too long.
TEST(Meter, BoundsEveryWindow) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  for (const std::chrono::seconds window : {1s, 60s, 86'400s}) {
    const policy::Quota quota{1'000, window};
    const std::chrono::milliseconds span = window;
    Meter meter;
    std::vector<std::pair<WallTime, std::uint64_t>> spent;
    WallTime now = noon;
    const auto spent_within = [&](std::chrono::milliseconds age) {
      std::uint64_t sum = 0;
      for (const auto& [time, amount] : spent) sum += time > now - age ? amount : 0;
      return sum;
    };
    for (int step = 0; step < 600; ++step) {
      now += span * static_cast<int>(random() % 100) / 2'000;
      const std::uint64_t left = meter.left(quota, now);
      ASSERT_LE(left + spent_within(span), quota.amount);
      ASSERT_GE(left + spent_within(span + span / 28), quota.amount);
      spent.emplace_back(now, std::min<std::uint64_t>(left, random() % 80));
      meter.spend(spent.back().second, quota, now);
    }
  }
}

TEST(Wording, RoundsWaitsUp) {
  EXPECT_EQ(try_again_in(0s), "Try again in 1 second.");
  EXPECT_EQ(try_again_in(181s), "Try again in 4 minutes.");
  EXPECT_EQ(try_again_in(24h - 1s), "Try again in 24 hours.");
  EXPECT_EQ(describe({600, 1min}, "calls"), "600 calls per minute");
  EXPECT_EQ(describe({5, 90s}, "rows"), "5 rows per 90 seconds");
}

}  // namespace
}  // namespace sluice::proxy
