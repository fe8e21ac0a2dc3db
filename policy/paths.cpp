#include "policy/paths.h"

#include <algorithm>
#include <ranges>

#include "grammar/text.h"

namespace sluice::policy {

std::optional<std::string> normal_path(std::string_view path) {
  const std::string lower = sql::lower_case(path);
  const auto is_unsafe = [](unsigned char c) { return c < ' ' || c == 0x7F || c == '\\'; };
  const auto holds = [&](std::string_view encoded) { return lower.contains(encoded); };
  if (std::ranges::any_of(path, is_unsafe) || holds("%2e") || holds("%2f") || holds("%5c") || holds("%25")) {
    return std::nullopt;
  }

  // With no scheme, //a/b would name a host.
  if (path.starts_with("//")) return std::nullopt;
  std::string normal;
  if (!path.starts_with('/')) {
    const std::size_t colon = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789");
    if (colon == 0 || colon == std::string::npos || !path.substr(colon).starts_with(":/")) return std::nullopt;
    normal = lower.substr(0, colon + 1);
    path.remove_prefix(colon + 1);
    if (path.starts_with("//") && !path.starts_with("///")) normal += '/';  // A bucket or a host follows.
  }
  const std::size_t root = normal.size();
  for (const auto part : std::views::split(path, '/')) {
    const std::string_view segment(part);
    if (segment.starts_with("..") && segment.find_first_not_of(". ") == std::string_view::npos) return std::nullopt;
    if (!segment.empty() && segment != ".") normal.append("/").append(segment);
  }
  return normal.size() == root ? normal + '/' : normal;
}

bool lies_under(std::string_view path, std::string_view prefix) {
  return path.starts_with(prefix) &&
         (path.size() == prefix.size() || prefix.ends_with('/') || path[prefix.size()] == '/');
}

}  // namespace sluice::policy
