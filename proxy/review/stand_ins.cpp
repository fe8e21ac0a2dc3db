#include "proxy/review/stand_ins.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "grammar/parse.h"

namespace sluice::proxy::review {
namespace {

// The parser is asked again after each change, so this bounds the time.
constexpr int most_changes = 16;

struct Gap {
  std::size_t at = 0;
  std::string_view context;  // The word before it and the character after it, as in "date ?)".
};

std::vector<Gap> gaps_in(std::string_view shape) {
  std::vector<Gap> gaps;
  bool is_in_name = false;
  for (std::size_t at = 0, word = 0, next_word = 0; at < shape.size(); ++at) {
    if (shape[at] == '`') is_in_name = !is_in_name;
    if (at > 0 && (shape[at - 1] == ' ' || shape[at - 1] == '(')) word = std::exchange(next_word, at);
    // `?::` is an operator.
    if (shape[at] == '?' && !is_in_name && !shape.substr(at).starts_with("?::"))
      gaps.push_back({at, shape.substr(word, at - word + 2)});
  }
  return gaps;
}

}  // namespace

std::string with_stand_ins(std::string_view shape) {
  const std::vector<Gap> gaps = gaps_in(shape);
  std::map<std::string_view, bool> is_string;
  for (int changes = 0;; ++changes) {
    std::string text;
    std::vector<std::size_t> places;
    std::size_t copied = 0;
    for (const Gap& gap : gaps) {
      text += shape.substr(copied, gap.at - copied);
      places.push_back(text.size());
      // After `@` stands a time, which has 17 digits.
      text += is_string[gap.context] ? "'1'" : gap.context.starts_with('@') ? "20260101000000000" : "1";
      copied = gap.at + 1;
    }
    text += shape.substr(copied);
    if (gaps.empty() || changes == most_changes) return text;
    const auto parsed = sql::parse(text);
    if (parsed) return text;

    // The parser stops at a number that must be a string, after it, or at the word before it. Its likes change too.
    const std::size_t stop = parsed.error().at.offset;
    const std::size_t reach =
        std::ranges::binary_search(places, stop) ? stop : std::min(text.find(' ', stop), text.size()) + 1;
    std::size_t last = gaps.size();
    while (last > 0 && (places[last - 1] > reach || is_string[gaps[last - 1].context])) --last;
    if (last == 0) return text;
    is_string[gaps[last - 1].context] = true;
  }
}

}  // namespace sluice::proxy::review
