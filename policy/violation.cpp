#include "policy/violation.h"

#include "grammar/text.h"

namespace sluice::policy {

std::string shown(std::string_view name) {
  constexpr std::size_t longest = 300;
  if (name.size() <= longest) return std::string(name);
  name = name.substr(0, longest);
  return std::string(name.substr(0, sql::first_invalid_utf8(name).value_or(longest))) + "...";
}

}  // namespace sluice::policy
