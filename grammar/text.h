// Letter case, spelling and places in UTF-8 text.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace sluice::sql {

// The form in which Unity Catalog stores a name.
std::string lower_case(std::string_view text);
// Equal for any two names that Spark may take for the same one: beyond lower_case, it joins ſ with s and ı with i.
std::string fold_case(std::string_view text);
std::string ascii_upper_case(std::string_view text);

// The offset of the first byte that is not valid UTF-8.
std::optional<std::size_t> first_invalid_utf8(std::string_view text);

// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string_view> nearest_spelling(std::string_view word, std::span<const std::string_view> candidates);

// Both count from 1; columns count characters.
struct Location {
  int line = 1;
  int column = 1;
};
Location locate(std::string_view text, std::size_t offset);

}  // namespace sluice::sql
