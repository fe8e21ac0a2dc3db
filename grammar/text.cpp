#include "grammar/text.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

namespace sluice::sql {
namespace {

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

// Reads one character and moves past it. A negative result stands for bytes that are not UTF-8.
UChar32 next_character(std::string_view text, std::size_t& offset) {
  UChar32 character = 0;
  U8_NEXT(text, offset, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
  return character;
}

std::string lower_with(std::string_view text, UChar32 (*lower)(UChar32)) {
  std::string result;
  if (std::ranges::all_of(text, is_ascii)) {
    result = text;
    for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c;
    return result;
  }
  for (std::size_t offset = 0; offset < text.size();) {
    const UChar32 character = next_character(text, offset);
    std::array<char, U8_MAX_LENGTH> bytes{};
    std::size_t size = 0;
    U8_APPEND_UNSAFE(bytes, size, character < 0 ? 0xFFFD : lower(character));
    result.append(bytes.data(), size);
  }
  return result;
}

// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1), previous(b.size() + 1), current(b.size() + 1);
  std::ranges::iota(current, std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(before, previous);
    std::swap(previous, current);
    current[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        current[j] = std::min(current[j], before[j - 2] + 1);
      }
    }
  }
  return current.back();
}

}  // namespace

std::string lower_case(std::string_view text) { return lower_with(text, u_tolower); }

std::string fold_case(std::string_view text) {
  return lower_with(text, [](UChar32 character) { return u_tolower(u_toupper(character)); });
}

std::string ascii_upper_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - ('a' - 'A')) : c;
  return result;
}

std::optional<std::size_t> first_invalid_utf8(std::string_view text) {
  unsigned char all_bits = 0;
  for (const char c : text) all_bits |= static_cast<unsigned char>(c);
  if (all_bits < 0x80) return std::nullopt;
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t start = offset;
    if (next_character(text, offset) < 0) return start;
  }
  return std::nullopt;
}

std::optional<std::string_view> nearest_spelling(std::string_view word, std::span<const std::string_view> candidates) {
  const std::string lower = lower_case(word);
  std::optional<std::string_view> nearest;
  std::size_t bound = std::min<std::size_t>(word.size() / 3, 3) + 2;
  for (const std::string_view candidate : candidates) {
    if (std::max(word.size(), candidate.size()) - std::min(word.size(), candidate.size()) >= bound) continue;
    if (const std::size_t distance = edit_distance(lower, lower_case(candidate)); distance < bound) {
      nearest = candidate;
      bound = distance;
    }
  }
  return nearest;
}

Location locate(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto starts_character = [](char c) { return !U8_IS_TRAIL(c); };
  return {.line = 1 + static_cast<int>(std::ranges::count(before, '\n')),
          .column = 1 + static_cast<int>(std::ranges::count_if(line, starts_character))};
}

}  // namespace sluice::sql
