#include "proxy/plain_text.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace sluice::proxy {
namespace {

// Controls, line and paragraph separators, and the marks that change the direction of text.
bool acts_on_a_screen(UChar32 c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x61C || c == 0x200E || c == 0x200F ||
         (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

std::string escape_of(UChar32 c) {
  if (c == '\n') return "\\n";
  if (c == '\r') return "\\r";
  if (c == '\t') return "\\t";
  std::array<char, 16> escape{};
  std::snprintf(escape.data(), escape.size(), "\\u%04x", static_cast<unsigned>(c));
  return escape.data();
}

}  // namespace

std::string plain_text(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const std::string_view ascii(text.begin(), std::ranges::find_if(text, [](char c) { return c < ' ' || c > '~'; }));
    out += ascii;
    text.remove_prefix(ascii.size());
    if (text.empty()) break;

    std::size_t size = 0;
    UChar32 c = 0;
    U8_NEXT(text.data(), size, text.size(), c);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro.
    if (c < 0) {
      out += "\xEF\xBF\xBD";
    } else if (acts_on_a_screen(c)) {
      out += escape_of(c);
    } else {
      out += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return out;
}

std::string_view first_bytes(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  for (int back = 1; back < U8_MAX_LENGTH && bytes > 0 && U8_IS_TRAIL(text[bytes]); ++back) --bytes;
  return text.substr(0, bytes);
}

}  // namespace sluice::proxy
