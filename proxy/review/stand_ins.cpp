#include "proxy/review/stand_ins.h"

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
      text += is_string[gap.context] ? "'1'" : "1";
      copied = gap.at + 1;
    }
    text += shape.substr(copied);
    if (gaps.empty() || changes == most_changes) return text;
    const auto parsed = sql::parse(text);
    if (parsed) return text;

    // The last number before the error becomes a string, and so do all that stand as it does.
    std::size_t last = gaps.size();
    while (last > 0 && (places[last - 1] > parsed.error().at.offset || is_string[gaps[last - 1].context])) --last;
    if (last == 0) return text;
    is_string[gaps[last - 1].context] = true;
  }
}

}  // namespace sluice::proxy::review
