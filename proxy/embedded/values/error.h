// How the embedded warehouse gives up on a statement. The warehouse catches these; none leaves it.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace sluice::proxy::embedded {

// Databricks would fail too. Reads "[ERROR_CLASS] Sentence."
class SqlError : public std::runtime_error {
 public:
  SqlError(std::string_view error_class, const std::string& message)
      : std::runtime_error("[" + std::string(error_class) + "] " + message) {}
};

// Databricks might answer, but we cannot promise the same answer. what() names the construct.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// what() is a sentence that names the limit.
class TooLarge : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The text of each item, with a separator between them.
template <typename Items, typename Text>
std::string joined(Items&& items, std::string_view separator, Text text) {
  std::string out;
  bool first = true;
  for (const auto& item : items) {
    if (!first) out += separator;
    first = false;
    out += text(item);
  }
  return out;
}

template <typename Items>
std::string joined(const Items& items, std::string_view separator = ", ") {
  return joined(items, separator, [](const auto& item) -> const auto& { return item; });
}

}  // namespace sluice::proxy::embedded
