// Other people's text, made safe to show: nothing in it can move a terminal's cursor, reorder a line or break one.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sluice::proxy {

// Such characters become escapes like \n and \u001b, and bytes that are not UTF-8 become U+FFFD.
// Given JSON on one line, it gives JSON of the same meaning.
std::string plain_text(std::string_view text);

// At most `bytes` of the text, cut between characters.
std::string_view first_bytes(std::string_view text, std::size_t bytes);

}  // namespace sluice::proxy
