#include <gtest/gtest.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <fstream>
#include <iterator>

#include "support/decide.h"

namespace sluice::policy {
namespace {

TEST(Guard, GivesEveryCaseItsVerdictAndRule) {
  std::ifstream yaml("tests/policy/cases/guard.yaml");
  const auto access = testing::policy_of({std::istreambuf_iterator<char>(yaml), {}}).default_principal();
  std::ifstream cases("tests/policy/cases/guard.jsonl");
  int count = 0;
  for (std::string line; std::getline(cases, line); ++count) {
    const boost::json::object item = boost::json::parse(line).as_object();
    const std::string verdict = testing::verdict_of(testing::decide(std::string(item.at("sql").as_string()), *access));
    if (item.at("expect") == "allow") {
      EXPECT_EQ(verdict, "allow") << line;
    } else {
      EXPECT_TRUE(std::ranges::contains(item.at("rules").as_array(), boost::json::value(verdict))) << verdict << line;
    }
  }
  EXPECT_GE(count, 260);
}

}  // namespace
}  // namespace sluice::policy
