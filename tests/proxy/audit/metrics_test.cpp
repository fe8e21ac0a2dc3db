#include "proxy/metrics/metrics.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace sluice::proxy {
namespace {

TEST(Metrics, NoCallerCanMakeTheSeriesGrowWithoutBound) {
  Metrics metrics;
  for (int i = 0; i < 10'500; ++i) metrics.count_decision("caller " + std::to_string(i), "table");
  metrics.count_decision("caller 0", "table");
  const std::string text = metrics.text();
  EXPECT_LT(std::ranges::count(text, '\n'), 10'200);
  EXPECT_TRUE(text.contains(R"({principal="_other",rule="table",verdict="deny"} 500)"));
  EXPECT_TRUE(text.contains(R"({principal="caller 0",rule="table",verdict="deny"} 2)"));
}

TEST(Metrics, ALabelIsShortValidText) {
  Metrics metrics;
  metrics.count_table_read("a\"\n\xff", std::string(10'000, 't'));
  EXPECT_TRUE(metrics.text().contains("{principal=\"a\\\"\\\\n\uFFFD\",table=\"" + std::string(255, 't') + "\"} 1"));
}

TEST(Metrics, OnlyThePolicyInForceIsShown) {
  Metrics metrics;
  const std::vector<std::string> principals{"ada"};
  metrics.set_policy("first", principals);
  metrics.set_policy("second", principals);
  const std::string text = metrics.text();
  EXPECT_FALSE(text.contains(R"(hash="first")"));
  EXPECT_TRUE(text.contains(R"(sluice_policy_info{hash="second"} 1)"));
  EXPECT_TRUE(text.contains(R"({principal="ada",rule="table",verdict="deny"} 0)"));
}

}  // namespace
}  // namespace sluice::proxy
