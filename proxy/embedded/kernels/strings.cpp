#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>

#include "proxy/embedded/kernels/kernel.h"

namespace sluice::proxy::embedded {
namespace {

using A = const Arguments&;
using Text = std::string_view;
constexpr std::size_t nowhere = Text::npos;

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }
std::int64_t length_of(Text text) { return std::ranges::count_if(text, starts_character); }

// Where character number `index` starts, counting from 0, or the end.
std::size_t offset_of(Text text, std::int64_t index) {
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (starts_character(text[offset]) && index-- <= 0) return offset;
  }
  return text.size();
}

std::vector<Text> characters_of(Text text) {
  std::vector<Text> characters;
  for (; !text.empty(); text.remove_prefix(characters.back().size()))
    characters.push_back(text.substr(0, offset_of(text, 1)));
  return characters;
}

icu::UnicodeString wide(Text text) { return icu::UnicodeString::fromUTF8(text); }
std::string narrow(const icu::UnicodeString& text) {
  std::string out;
  return text.toUTF8String(out);
}

std::string in_case(Text text, bool upper) {
  if (std::ranges::any_of(text, [](char byte) { return (byte & 0x80) != 0; })) {
    return narrow(upper ? wide(text).toUpper(icu::Locale::getRoot()) : wide(text).toLower(icu::Locale::getRoot()));
  }
  std::string out(text);
  const char from = upper ? 'a' : 'A';
  for (char& letter : out) {
    if (letter >= from && letter < from + 26) letter = static_cast<char>(letter ^ 0x20);
  }
  return out;
}

Value initcap(A a) {
  return joined(std::views::split(a.text(0), ' '), " ", [](const auto& range) {
    const Text word(range), first = word.substr(0, offset_of(word, 1));
    // The whole word is lowered, since a letter's small form can depend on those before it.
    const std::string rest = in_case(word, false).substr(in_case(first, false).size());
    return (first.size() <= 1 ? in_case(first, true) : narrow(wide(first).toTitle(nullptr, icu::Locale::getRoot()))) +
           rest;
  });
}

Value substring(A a) {
  const Text text = a.text(0);
  const bool by_bytes = a.result.is(Kind::binary);
  const std::int64_t position = a.whole(1);
  const std::int64_t start = position > 0    ? position - 1
                             : position == 0 ? 0
                                             : (by_bytes ? std::ssize(text) : length_of(text)) + position;
  const std::int64_t end = start + a.whole(2);
  if (by_bytes) check_int(-position);
  const auto offset = [&](std::int64_t index) {
    return by_bytes ? static_cast<std::size_t>(std::clamp<std::int64_t>(index, 0, std::ssize(text)))
                    : offset_of(text, index);
  };
  return end <= start ? Text() : text.substr(offset(start), offset(end) - offset(start));
}

Value right(A a) { return Text(a.text(0)).substr(offset_of(a.text(0), length_of(a.text(0)) - a.whole(1))); }

Value substring_index(A a) {
  const Text text = a.text(0), delimiter = a.text(1);
  if (delimiter.empty() || a.whole(2) == 0) return "";
  check_int(-a.whole(2));
  const bool forward = a.whole(2) > 0;
  std::size_t at = forward ? text.find(delimiter) : text.rfind(delimiter);
  for (std::int64_t count = std::abs(a.whole(2)); count > 1 && at != nowhere; --count) {
    at = forward ? text.find(delimiter, at + 1) : at == 0 ? nowhere : text.rfind(delimiter, at - 1);
  }
  return at == nowhere ? text : forward ? text.substr(0, at) : text.substr(at + delimiter.size());
}

std::vector<Text> pieces_of(Text text, Text delimiter) {
  if (text.empty() || delimiter.empty()) return {text};
  std::vector<Text> pieces;
  for (const auto piece : std::views::split(text, delimiter)) pieces.emplace_back(piece);
  return pieces;
}

Value split_part(A a) {
  if (a.whole(2) == 0)
    throw SqlError("INVALID_INDEX_OF_ZERO", "The first part is number 1, and the last is number -1.");
  check_int(-a.whole(2));
  const std::vector<Text> pieces = pieces_of(a.text(0), a.text(1));
  if (std::abs(a.whole(2)) > std::ssize(pieces)) return "";
  return a.whole(2) > 0 ? pieces.begin()[a.whole(2) - 1] : pieces.end()[a.whole(2)];
}

std::string repeated(Text text, std::int64_t times) {
  check_size(Int128{times} * std::ssize(text));
  std::string out;
  for (std::int64_t i = 0; i < times && !text.empty(); ++i) out += text;
  return out;
}

template <bool in_front>
Value pad(A a) {
  const Text text = a.text(0), filler = a.text(2);
  const std::int64_t missing = a.whole(1) - length_of(text);
  check_int(missing);
  if (missing <= 0 || filler.empty()) return text.substr(0, offset_of(text, a.whole(1)));
  const std::string padding = repeated(filler, missing / length_of(filler))
                                  .append(filler.substr(0, offset_of(filler, missing % length_of(filler))));
  return in_front ? padding + a.text(0) : a.text(0) + padding;
}

Value replace(A a) {
  const std::vector<Text> pieces = pieces_of(a.text(0), a.text(1));
  check_size(Int128{std::ssize(pieces) - 1} * std::ssize(a.text(2)));
  return joined(pieces, a.text(2));
}

Value translate(A a) {
  const std::vector<Text> replacements = characters_of(a.text(2));
  std::map<Text, Text> table;
  std::size_t index = 0;
  for (const Text character : characters_of(a.text(1))) {
    table.emplace(character, index < replacements.size() ? replacements[index] : "");
    ++index;
  }
  return joined(characters_of(a.text(0)), "",
                [&](Text character) { return table.contains(character) ? table.at(character) : character; });
}

Value locate(A a) {
  if (a[2].is_null()) return 0;
  if (a[0].is_null() || a[1].is_null()) return {};
  if (a.whole(2) < 1) return 0;
  if (a.text(0).empty()) return 1;
  const Text text = a.text(1);
  const std::size_t at = text.find(a.text(0), offset_of(text, a.whole(2) - 1));
  return at == nowhere ? 0 : length_of(text.substr(0, at)) + 1;
}

Value find_in_set(A a) {
  const std::vector<Text> items = pieces_of(a.text(1), ",");
  const auto found = std::ranges::find(items, a.text(0));
  return found == items.end() ? 0 : found - items.begin() + 1;
}

Value like(A a) {
  const Text escape = a.text(2);
  if (length_of(escape) != 1) throw SqlError("INVALID_ESC", "The escape must be one character.");
  const std::vector<Text> text = characters_of(a.text(0)), written = characters_of(a.text(1));
  std::vector<std::pair<char, Text>> pattern;  // A wildcard, or '=' and a character.
  for (auto at = written.begin(); at != written.end(); ++at) {
    const bool escaped = *at == escape;
    if (escaped && (++at == written.end() || (*at != "_" && *at != "%" && *at != escape))) {
      throw SqlError("INVALID_FORMAT", "In a LIKE pattern, the escape character must come before _, % or itself.");
    }
    pattern.emplace_back(!escaped && (*at == "_" || *at == "%") ? at->front() : '=', *at);
  }
  // After a mismatch, the last % takes one more character.
  std::size_t step = 0, after_percent = nowhere, taken_to = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (step < pattern.size() && pattern[step].first == '%') {
      after_percent = ++step;
      taken_to = at;
    } else if (step < pattern.size() && (pattern[step].first == '_' || pattern[step].second == text[at])) {
      ++step;
      ++at;
    } else {
      if (after_percent == nowhere) return false;
      a.check_stop();
      step = after_percent;
      at = ++taken_to;
    }
  }
  return std::ranges::all_of(pattern | std::views::drop(step), [](const auto& rest) { return rest.first == '%'; });
}

Value elt(A a) {
  if (a[0].is_null()) return {};
  if (a.whole(0) < 1 || std::cmp_greater_equal(a.whole(0), a.size()))
    throw SqlError("INVALID_ARRAY_INDEX", "The index of elt is out of bounds.");
  return a[static_cast<std::size_t>(a.whole(0))];
}

Value levenshtein(A a) {
  const std::vector<Text> target = characters_of(a.text(1));
  std::vector<std::int64_t> costs(target.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const Text character : characters_of(a.text(0))) {
    a.check_stop();
    std::int64_t diagonal = costs[0]++;
    for (std::size_t i = 0; i < target.size(); ++i) {
      diagonal = std::exchange(costs[i + 1],
                               std::min({costs[i] + 1, costs[i + 1] + 1, diagonal + (character == target[i] ? 0 : 1)}));
    }
  }
  return costs.back() > a.whole(2) ? -1 : costs.back();
}

Value soundex(A a) {
  constexpr Text codes = "01230127022455012623017202";  // 7 marks H and W, which do not part equal codes.
  const auto code_of = [&](char letter) {
    return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z' ? codes[static_cast<std::size_t>((letter | 0x20) - 'a')]
                                                            : '\0';
  };
  const Text text = a.text(0);
  if (text.empty() || code_of(text[0]) == '\0') return text;
  std::string out = in_case(text.substr(0, 1), true);
  char last = code_of(text[0]);
  for (const char letter : text.substr(1)) {
    const char code = code_of(letter);
    if (code == '7') continue;
    if (code > '0' && code != last) out += code;
    last = code;
  }
  out.resize(4, '0');
  return out;
}

Value mask(A a) {
  for (const Value& mark : a.values.subspan(1)) {
    if (!mark.is_null() && length_of(mark.text()) != 1)
      throw SqlError("DATATYPE_MISMATCH", "Each mark of mask must be one character.");
  }
  if (a[0].is_null()) return {};
  return joined(characters_of(a.text(0)), "", [&](Text character) {
    if (character.size() == 4) throw Unsupported("mask of a character outside the Basic Multilingual Plane");
    const UChar32 code = wide(character).char32At(0);
    const Value& mark = a[u_isUUppercase(code) ? 1 : u_isULowercase(code) ? 2 : u_isdigit(code) ? 3 : 4];
    return mark.is_null() ? character : Text(mark.text());
  });
}

Value luhn_check(A a) {
  int sum = 0;
  bool doubled = false;
  for (const char digit : a.text(0) | std::views::reverse) {
    if (digit < '0' || digit > '9') return false;
    const int value = (digit - '0') * (std::exchange(doubled, !doubled) ? 2 : 1);
    sum += value / 10 + value % 10;
  }
  return !a.text(0).empty() && sum % 10 == 0;
}

Value concat_ws(A a) {
  if (a[0].is_null()) return {};
  std::vector<Text> parts;
  for (std::size_t i = 1; i < a.size(); ++i) {
    for (const Value& part :
         a.types[i].is(Kind::array) && !a[i].is_null() ? std::span(a.items(i)) : a.values.subspan(i, 1)) {
      if (!part.is_null()) parts.emplace_back(part.text());
    }
  }
  check_size(Int128{std::ssize(parts)} * std::ssize(a.text(0)));
  return joined(parts, a.text(0));
}

constexpr NamedKernel kernels[] = {
    {"concat", [](A a) -> Value { return joined(a.values, "", std::mem_fn(&Value::text)); }},
    {"concat_ws", concat_ws, Nulls::pass},
    {"upper", [](A a) -> Value { return in_case(a.text(0), true); }},
    {"lower", [](A a) -> Value { return in_case(a.text(0), false); }},
    {"initcap", initcap},
    {"substring", substring},
    {"right", right},
    {"substring_index", substring_index},
    {"split_part", split_part},
    {"lpad", pad<true>},
    {"rpad", pad<false>},
    {"repeat", [](A a) -> Value { return repeated(a.text(0), a.whole(1)); }},
    {"reverse",
     [](A a) -> Value {
       return joined(characters_of(a.text(0)) | std::views::reverse | std::ranges::to<std::vector>(), "");
     }},
    {"replace", replace},
    {"translate", translate},
    {"locate", locate, Nulls::pass},
    {"find_in_set", find_in_set},
    {"like", like},
    {"ascii", [](A a) -> Value { return a.text(0).empty() ? 0 : wide(a.text(0)).char32At(0); }},
    {"chr",
     [](A a) -> Value {
       return a.whole(0) < 0 ? "" : narrow(icu::UnicodeString(static_cast<UChar32>(a.whole(0) % 256)));
     }},
    {"elt", elt, Nulls::pass},
    {"levenshtein", levenshtein},
    {"soundex", soundex},
    {"mask", mask, Nulls::pass},
    {"luhn_check", luhn_check},
};

}  // namespace

std::span<const NamedKernel> string_kernels() { return kernels; }

}  // namespace sluice::proxy::embedded
