#include <gtest/gtest.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>

#include "proxy/genie/queue.h"
#include "proxy/genie/wording.h"

namespace sluice::proxy {
namespace {

using namespace std::chrono_literals;

bool may_ask_now(QuestionQueue& queue, std::optional<policy::Quota> rate = std::nullopt) {
  return run_blocking(queue.wait_for_turn(Clock::now(), rate, Clock::now(), {}));
}

TEST(QuestionQueue, KeepsToAStatedRate) {
  QuestionQueue queue;
  for (int asked = 0; asked < 5; ++asked) EXPECT_TRUE(may_ask_now(queue, policy::Quota{5, 1h}));
  EXPECT_FALSE(may_ask_now(queue, policy::Quota{5, 1h}));
}

TEST(QuestionQueue, HoldsAllQuestionsForAsLongAsGenieSays) {
  QuestionQueue queue;
  for (int asked = 0; asked < 20; ++asked) EXPECT_TRUE(may_ask_now(queue));
  queue.note_throttled(5min);
  queue.note_accepted();
  EXPECT_FALSE(may_ask_now(queue));
}

Task<> join(QuestionQueue& queue, int arrival, std::vector<int>& order) {
  const Clock::time_point arrived(arrival * 1s);
  if (co_await queue.wait_for_turn(arrived, std::nullopt, Clock::time_point::max(), {})) order.push_back(arrival);
  queue.note_accepted();
}

TEST(QuestionQueue, ServesInOrderOfArrival) {
  QuestionQueue queue;
  boost::asio::io_context loop;
  std::vector<int> order;
  for (const int arrival : {3, 1, 2}) boost::asio::co_spawn(loop, join(queue, arrival, order), boost::asio::detached);
  queue.note_throttled(std::nullopt);
  loop.run();
  EXPECT_EQ(order, (std::vector{1, 2, 3}));
}

TEST(QuestionQueue, KeepsAPlaceOnceAndNotForLong) {
  QuestionQueue queue;
  const Clock::time_point start = Clock::now();
  for (const char* conversation : {"soon", "late"}) queue.keep_place(conversation, start, start + 45s);
  EXPECT_TRUE(may_ask_now(queue));
  EXPECT_EQ(queue.take_place("other", start + 50s), start + 50s);
  EXPECT_EQ(queue.take_place("soon", start + 50s), start);
  EXPECT_EQ(queue.take_place("soon", start + 55s), start + 55s);
  EXPECT_EQ(queue.take_place("late", start + 5min), start + 5min);
}

TEST(GenieWording, FindsFullNamesInMarkdown) {
  const std::map<std::string, std::string> cases{
      {"See A.b.c, and (d.e.f.column).", "a.b.c d.e.f "},
      {"`a`.`b-1`.`c` or `a.b.c`", "`a.b-1.c `a.b.c "},
      {R"(**a.b\_1.größe**—a.b.c表)", "a.b_1.größe a.b.c "},
      {"a.b, e.g. 1.2.3, a.b.c@d, https://a.b.c/d ... \xC3", ""},
  };
  for (const auto& [text, expected] : cases) {
    std::string found;
    for (const auto& [name, is_code] : full_names_in(text))
      found += (is_code ? "`" : "") + name.catalog + '.' + name.schema + '.' + name.name + ' ';
    EXPECT_EQ(found, expected);
  }
}

TEST(GenieWording, TellsValuesThatTheQuestionDidNotGive) {
  const auto adds = [](const std::string& sql) { return adds_values({.sql = sql}, "Orders of Ada in 2026?"); };
  EXPECT_FALSE(adds("SELECT `'`, `total_orders` FROM `t1` WHERE `n` LIKE '%ADA%' AND `y` = 2026 LIMIT 10"));
  EXPECT_FALSE(adds("SELECT date_trunc('MONTH', `d`), `x` * 100.0"));
  EXPECT_TRUE(adds("SELECT 'Grace'"));
  EXPECT_TRUE(adds("SELECT 1 AS `Grace`"));
  EXPECT_TRUE(adds(R"(SELECT 'Ada\' x')"));
  EXPECT_TRUE(adds("SELECT `a``b`, 31337"));
  EXPECT_TRUE(adds_values({.sql = "SELECT :p", .parameters = {{"p", "Grace"}}}, "Ada"));
}

TEST(GenieWording, CarriesTheLatestTurnsThatFit) {
  EXPECT_EQ(with_context({}, "Why?"), "Why?");
  const Turn old{.question = "Oldest"};
  const Turn wordy{.question = "Wordy", .text = std::string(50'000, 'x')};
  const Turn last{.question = "Latest"};
  std::vector<const Turn*> turns(20, &wordy);
  turns.front() = &old;
  turns.back() = &last;
  const std::string message = with_context(turns, "Why?");
  EXPECT_TRUE(message.contains("Latest") && !message.contains("Oldest") && message.ends_with("Why?"));
  EXPECT_LT(message.size(), 6'200U);
}

}  // namespace
}  // namespace sluice::proxy
