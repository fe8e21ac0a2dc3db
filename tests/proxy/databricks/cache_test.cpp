#include "proxy/databricks/cache.h"

#include <gtest/gtest.h>

#include <thread>

namespace sluice::proxy::databricks {
namespace {

using namespace std::chrono_literals;

class CacheTest : public ::testing::Test {
 protected:
  // The number of the fetch that gave the value, or zero for a failure.
  int get(const std::string& key, const std::stop_token& stop = {}) {
    const auto value = run_blocking(cache.get(key, stop, [&] { return fetch(stop); }));
    return value ? **value : 0;
  }

  Task<Outcome<Fetched<int>>> fetch(std::stop_token stop) {
    const int number = ++fetches;
    if (number == 1 && !co_await sleep_for(first_takes, stop)) co_return std::unexpected(cancelled());
    if (fetch_throws) throw std::runtime_error("broken");
    co_return Fetched<int>{std::make_shared<const int>(number), lifetime, 1'000};
  }

  Cache<int> cache{10'000};
  std::atomic<int> fetches = 0;
  Clock::duration first_takes = 0s;
  Clock::duration lifetime = 1h;
  bool fetch_throws = false;
};

TEST_F(CacheTest, KeepsAValueForItsLifetimeAndNoFailure) {
  EXPECT_EQ(get("a"), 1);
  lifetime = 0s;
  EXPECT_EQ(get("a"), 1);
  EXPECT_EQ(get("b"), 2);
  fetch_throws = true;
  EXPECT_EQ(get("b"), 0);
  fetch_throws = false;
  EXPECT_EQ(get("b"), 4);
}

TEST_F(CacheTest, IsBounded) {
  for (int key = 0; key < 11; ++key) get(std::to_string(key));
  EXPECT_EQ(get("10"), 11);
  EXPECT_EQ(get("0"), 12);
}

TEST_F(CacheTest, CallersThatMissTogetherShareOneFetch) {
  first_takes = 50ms;
  std::vector<std::jthread> callers;
  for (int caller = 0; caller < 8; ++caller) callers.emplace_back([&] { EXPECT_EQ(get("a"), 1); });
}

TEST_F(CacheTest, OneCallersCancellationIsNotAnothers) {
  first_takes = 1h;
  std::jthread impatient([&](const std::stop_token& stop) { EXPECT_EQ(get("a", stop), 0); });
  while (fetches == 0) std::this_thread::yield();
  const std::jthread patient([&] { EXPECT_EQ(get("a"), 2); });
  std::this_thread::sleep_for(20ms);
  impatient.request_stop();
}

}  // namespace
}  // namespace sluice::proxy::databricks
