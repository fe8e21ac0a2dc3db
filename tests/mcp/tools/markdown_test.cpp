#include "mcp/tools/markdown.h"

#include <gtest/gtest.h>

namespace sluice::mcp::markdown {
namespace {

TEST(Markdown, TextStaysText) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"ship_date in R&D (net) [1]", "ship_date in R&D (net) [1]"},
      {R"(a|b\|c)", R"(a\|b\\\|c)"},
      {"a\r\n# b\rc\u2028d", "a<br># b<br>c<br>d"},
      {"![x](https://a.test) <img> &lt;", R"(![x]\(https://a.test) \<img> \&lt;)"},
      {"*a* __b__ `c` ~d~", R"(\*a\* \_\_b_\_ \`c\` \~d\~)"},
      {"\x1b[2J", "\uFFFD[2J"},
  };
  for (const auto& [raw, expected] : cases) EXPECT_EQ(text(raw), expected);
}

TEST(Markdown, CodeCannotEndItsSpanOrItsCell) {
  EXPECT_EQ(code("ARRAY<INT>"), "`ARRAY<INT>`");
  EXPECT_EQ(code("a\nb"), "`a b`");
  EXPECT_EQ(code("a`|<b"), R"(a\`\|\<b)");
}

TEST(Markdown, ATableStopsAtItsBudget) {
  Table table({"a"}, 20);
  EXPECT_TRUE(table.add({"1"}));
  EXPECT_FALSE(table.add({"2"}));
  EXPECT_EQ(table.str(), "| a |\n| --- |\n| 1 |\n");
}

}  // namespace
}  // namespace sluice::mcp::markdown
