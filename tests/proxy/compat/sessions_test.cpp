#include <gtest/gtest.h>

#include "proxy/compat/thrift/listings.h"
#include "proxy/compat/thrift/session_state.h"
#include "proxy/shelf.h"

namespace sluice::proxy::compat {
namespace {

using namespace std::chrono_literals;

std::string reading_of(std::string_view sql) {
  const auto statement = read_session_statement(sql);
  if (const auto* use = std::get_if<UseStatement>(&statement)) return "use " + use->catalog + '|' + use->schema;
  const auto* set = std::get_if<SetStatement>(&statement);
  SessionState state;
  return set != nullptr && apply_setting(state, set->name, set->value) ? "set " + set->name : "for the gateway";
}

TEST(Sessions, OnlyAPlainUseOrAHarmlessSetStaysInside) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"USE Sales", "use |sales"},
      {"use default;", "use |default"},
      {"-- why\n/* who */ USE DATABASE main . `a b` ;\r\n", "use main|a b"},
      {"USE a; -- why", "use |a"},
      {"USE /* one /* two */ */ a /* three */;", "use |a"},
      {"USE `a--b` -- it's odd", "use |a--b"},
      {"/* /* */ USE a -- */ SELECT 1", "for the gateway"},
      {"USE a /* b", "for the gateway"},
      {"USE`x`", "use |x"},
      {"USE CATALOG `My-Catalog`", "use my-catalog|"},
      {"SET CATALOG 'main'", "use main|"},
      {"USE catalog", "use |catalog"},
      {"USE catalog.sales", "use catalog|sales"},
      {"USE CATALOG a.b", "for the gateway"},
      {"USE a.b.c", "for the gateway"},
      {"USE a; DROP TABLE t", "for the gateway"},
      {"USE IDENTIFIER(:name)", "for the gateway"},
      {"USE", "for the gateway"},
      {"USEFUL", "for the gateway"},
      {"/* USE a", "for the gateway"},
      {"SET use_cached_result=FALSE", "set use_cached_result"},
      {"SET query_tags = 'a:b,c:d'", "set query_tags"},
      {"SET query_tags = team:a,job:b", "set query_tags"},
      {R"(SET query_tags = 'a\'--b')", "set query_tags"},
      {"SET timezone=Etc/UTC -- why", "set timezone"},
      {"SET query_tags = a;SELECT(1)", "for the gateway"},
      {"SET TIME ZONE 'utc'", "set timezone"},
      {"SET statement_timeout = 30", "set statement_timeout"},
      {"SET statement_timeout = 1.5", "for the gateway"},
      {"SET TIME ZONE LOCAL", "for the gateway"},
      {"SET ansi_mode = false", "for the gateway"},
      {"SET use_cached_result = false; SELECT 1", "for the gateway"},
      {"SET VAR x = 1", "for the gateway"},
      {"SET -v", "for the gateway"}};
  for (const auto& [sql, reading] : cases) EXPECT_EQ(reading_of(sql), reading) << sql;
}

TEST(Sessions, PatternsAreThoseOfLike) {
  for (const char* pattern : {"%", "GRÖ_E\\_1", "gr%1", "%_1", "%%ö%%", "_______"}) {
    EXPECT_TRUE(is_like("größe_1", pattern)) << pattern;
  }
  for (const char* pattern : {"", "gr", "gr\\_%", "%2", "________", "größe_1\\"}) {
    EXPECT_FALSE(is_like("größe_1", pattern)) << pattern;
  }
}

TEST(Sessions, AStarIsAnyTextToo) {
  for (const char* pattern : {"", "*", ".*", "gr*", "gr.*1"}) {
    EXPECT_TRUE(is_like("größe_1", like_pattern(pattern))) << pattern;
  }
  EXPECT_FALSE(is_like("größe_1", like_pattern("*2")));
}

class Shelves : public ::testing::Test {
 protected:
  void put(const std::string& principal, const std::string& key, std::size_t bytes = 0) {
    shelf.put(principal, key, std::make_shared<int>(), bytes, 1h);
  }
  std::string held(const std::string& principal) {
    std::string keys;
    for (const char* key : {"a", "b", "c", "d"}) keys += shelf.find(principal, key) ? key : "";
    return keys;
  }

  Shelf<int> shelf{{.count = 3, .bytes = 100}};
};

TEST_F(Shelves, WhatWasUsedLongestAgoMakesRoom) {
  put("bob", "a");
  for (const char* key : {"a", "b", "c"}) put("ada", key);
  shelf.find("ada", "a");
  put("ada", "d");
  EXPECT_EQ(held("ada"), "acd");
  put("ada", "c", 60);
  put("ada", "c", 60);
  EXPECT_EQ(held("ada"), "acd");
  put("ada", "b", 500);
  EXPECT_EQ(held("ada"), "b");
  EXPECT_EQ(held("bob"), "a");
}

TEST_F(Shelves, ThoseThatAreSparedStayWhateverTheirSize) {
  for (const char* key : {"a", "b", "c"}) shelf.put("ada", key, std::make_shared<int>(), 500, 1h, 2);
  EXPECT_EQ(held("ada"), "bc");
}

TEST_F(Shelves, WhatExpiresIsFreed) {
  put("ada", "a");
  shelf.put("ada", "b", std::make_shared<int>(), 0, 0s);
  EXPECT_EQ(held("ada"), "a");
  const std::weak_ptr<int> thing = shelf.find("ada", "a");
  shelf.sweep(Clock::now() + 30min);
  EXPECT_FALSE(thing.expired());
  shelf.sweep(Clock::now() + 2h);
  EXPECT_TRUE(thing.expired());
}

}  // namespace
}  // namespace sluice::proxy::compat
