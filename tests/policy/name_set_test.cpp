#include "policy/name_set.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace sluice::policy {
namespace {

TEST(NameSet, FindsWhatTryingEveryPatternFinds) {
  std::mt19937 random(1);
  const auto part = [&](std::string_view letters) {
    std::string text(1 + random() % 3, ' ');
    for (char& c : text) c = letters[random() % letters.size()];
    return text;
  };
  int matches = 0;
  for (int round = 0; round < 100; ++round) {
    NameSet set;
    std::vector<ObjectName> patterns(8);
    const std::vector<Clause> clauses(patterns.size());
    for (std::size_t i = 0; i < patterns.size(); ++i)
      set.add(patterns[i] = {part("ab*"), part("ab*"), part("ab*")}, &clauses[i]);
    for (int tries = 0; tries < 100; ++tries) {
      const ObjectName name{part("ab"), part("ab"), part("aab*")};
      const auto holds_schema = [&](const ObjectName& pattern) {
        return glob_matches(pattern.catalog, name.catalog) && glob_matches(pattern.schema, name.schema);
      };
      const auto holds = [&](const ObjectName& pattern) {
        return holds_schema(pattern) && glob_matches(pattern.name, name.name);
      };
      ASSERT_EQ(set.find_within(name.catalog, name.schema) != nullptr, std::ranges::any_of(patterns, holds_schema));
      const Clause* found = set.find(name);
      ASSERT_EQ(found != nullptr, std::ranges::any_of(patterns, holds));
      if (found == nullptr) continue;
      ++matches;
      EXPECT_TRUE(holds(patterns[static_cast<std::size_t>(found - clauses.data())]));
    }
  }
  EXPECT_GT(matches, 500);
}

}  // namespace
}  // namespace sluice::policy
