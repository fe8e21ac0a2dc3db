#include "grammar/syntax/diagnosis.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "grammar/syntax/scanner.h"
#include "grammar/text.h"

namespace sluice::sql::syntax {
namespace {

struct Habit {
  std::string_view words;  // In upper case; `#` is any number or string.
  std::string_view hint;
};
constexpr std::string_view use_limit = "Write LIMIT n at the end of the query, and OFFSET m after it to skip rows.";
constexpr std::string_view use_backticks = "Quote names with backticks, as in `order total`.";
constexpr std::string_view use_in = "Write IN (subquery), or compare with the subquery's min() or max().";
constexpr std::string_view use_lateral = "Write JOIN LATERAL (...) or LEFT JOIN LATERAL (...).";
constexpr auto habits = std::to_array<Habit>({
    {"TOP #", use_limit},
    {"TOP (", use_limit},
    {"FETCH FIRST", use_limit},
    {"FETCH NEXT", use_limit},
    {"OFFSET # ROWS", use_limit},
    {"LIMIT # ,", use_limit},
    {"DISTINCT ON", "Write QUALIFY row_number() OVER (PARTITION BY ... ORDER BY ...) = 1."},
    {"FOR UPDATE", "Databricks SQL has no row locks; leave out FOR UPDATE."},
    {"EXPLAIN ANALYZE", "Write EXPLAIN or EXPLAIN FORMATTED."},
    {"CROSS APPLY", use_lateral},
    {"OUTER APPLY", use_lateral},
    {"AT TIME ZONE", "Use from_utc_timestamp(t, zone) or convert_timezone(from, to, t)."},
    {"SIMILAR TO", "Use LIKE, or RLIKE with a regular expression."},
    {"~ #", "Use RLIKE to match a regular expression."},
    {"-> > #", "Read JSON with a path, as in payload:customer.name."},
    {"* EXCLUDE", "Write * EXCEPT (column, ...)."},
    {"ANY ( SELECT", use_in},
    {"ALL ( SELECT", use_in},
    {"SOME ( SELECT", use_in},
    {"ARRAY [", "Write array(1, 2, 3)."},
    {"WITH ORDINALITY", "Use posexplode(...) to number an array's elements."},
    {"DOUBLE PRECISION", "Write DOUBLE."},
    {", FROM", "Remove the comma before FROM."},
    {"AS #", "Double and single quotes make strings. Quote names with backticks, as in `order total`."},
    {"FROM #", "Double and single quotes make strings. Quote names with backticks, as in `order total`."},
    {". #", use_backticks},
    {"SELECT [", use_backticks},
    {"FROM [", use_backticks},
    {", [", use_backticks},
    {"INTO", "Databricks SQL has no SELECT ... INTO."},
});

// How many tokens from `start` the habit covers; 0 if it is not there.
std::size_t length_at(const std::vector<Token>& tokens, std::size_t start, const Habit& habit) {
  std::size_t i = start;
  for (const auto part : std::views::split(habit.words, ' ')) {
    const std::string_view word(part);
    if (i == tokens.size()) return 0;
    const Token& token = tokens[i++];
    if (word == "#" ? !is_one_of(token.type, P::NUMBER, P::STRING) : ascii_upper_case(token.text) != word) return 0;
  }
  return i - start;
}

std::string hint_near(const std::vector<Token>& tokens, std::size_t index) {
  // A foreign word is often taken for a name or an alias, so that the error shows a little after it.
  constexpr std::size_t reach = 6;
  for (std::size_t back = 0; back <= std::min(index, reach); ++back) {
    for (const Habit& habit : habits) {
      const std::size_t length = length_at(tokens, index - back, habit);
      const bool may_lag = habit.words.starts_with("TOP") || habit.words.starts_with("DISTINCT");
      if (length > 0 && (back <= length || may_lag)) return std::string(habit.hint);
    }
  }
  if (tokens[index].type == P::DASH) return "Put a name that holds a hyphen in backticks, as in `my-table`.";
  constexpr auto common =
      std::to_array<std::string_view>({"SELECT", "FROM", "WHERE", "GROUP", "ORDER", "HAVING", "LIMIT"});
  for (std::size_t back = 0; back <= std::min<std::size_t>(index, 1); ++back) {
    const Token& token = tokens[index - back];
    const auto nearest =
        token.type == P::NAME && token.text.size() > 3 ? nearest_spelling(token.text, common) : std::nullopt;
    if (nearest && *nearest != ascii_upper_case(token.text)) return "Did you mean " + std::string(*nearest) + "?";
  }
  return {};
}

std::string found(const Token& token) {
  if (token.type == end_of_text) return "the end of the text";
  std::size_t size = std::min<std::size_t>(token.text.size(), 40);
  while (size < token.text.size() && U8_IS_TRAIL(token.text[size])) ++size;
  const std::string shown = std::string(token.text.substr(0, size)) + (size < token.text.size() ? "..." : "");
  return is_one_of(token.type, P::STRING, P::QUOTED_NAME) ? shown : "`" + shown + "`";
}

std::string token_name(TokenType type) {
  switch (type) {
    case end_of_text: return "the end of the statement";
    case P::NUMBER: return "a number";
    case P::STRING: return "a string";
    case P::NAME: return "a name";
    case P::UNIT: return "a unit such as DAY";
    case P::LPAREN: return "`(`";
    case P::RPAREN: return "`)`";
    case P::RBRACKET: return "`]`";
    case P::COMMA: return "`,`";
    case P::EQUAL: return "`=`";
    case P::GREATER: return "`>`";
    case P::HINT_END: return "`*/`";
    default: return std::string(keyword_text(type));
  }
}

std::string expectation(const antlr4::misc::IntervalSet& expected) {
  const auto has = [&](TokenType type) { return expected.contains(type); };
  if (has(P::OTHER_STATEMENT) || (has(P::SELECT) && has(P::MERGE) && !has(P::NAME))) {
    return "a statement such as SELECT";
  }
  if (has(P::CASE)) return "an expression";
  if (has(P::VALUES_SOURCE)) return "a table or a subquery";
  if (has(P::QUOTED_NAME)) return has(P::ARRAY) ? "a type" : "a name";
  if (has(P::SELECT) && has(P::VALUES)) return "a query";
  std::string list;
  for (const ssize_t type : expected.toList()) {
    const std::string name = token_name(static_cast<TokenType>(type));
    if (!name.empty()) list += (list.empty() ? "" : " or ") + name;
  }
  return list.empty() ? "something else" : list;
}

ParseError unreadable(const Token& token) {
  ParseError error{.at = {token.offset}};
  const char first = token.text.front();
  if (ascii_upper_case(token.text) == "IDENTIFIER") {
    error.message = "The argument of IDENTIFIER does not spell a name.";
  } else if (first == '/') {
    error.message = "This comment is never closed.";
    error.hint = "Comments nest: each /* needs its own */.";
  } else if (first == '`') {
    error.message = "This quoted name is never closed.";
  } else if (first == '\'' || first == '"' || first == 'r' || first == 'R') {
    error.message = "This string is never closed.";
    error.hint = R"(Inside a string, write \' for a quote and \\ for a backslash.)";
  } else {
    error.message = "The character " + found(token) + " cannot stand outside quotes.";
    error.hint = first == '#' ? "Comments start with --." : "Quote strings with ' and unusual names with backticks.";
  }
  return error;
}

}  // namespace

ParseError diagnose(const std::vector<Token>& tokens, const Mismatch& mismatch) {
  const Token& token = tokens[mismatch.index];
  if (token.type == P::INVALID) return unreadable(token);
  return {.message = "Expected " + expectation(mismatch.expected) + ", but found " + found(token) + ".",
          .hint = hint_near(tokens, mismatch.index),
          .at = {token.offset}};
}

}  // namespace sluice::sql::syntax
