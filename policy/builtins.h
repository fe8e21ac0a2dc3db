// Every built-in function that Sluice knows, and what it can reach. Names are in lower case.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace sluice::policy {

enum class Builtin {
  pure,           // Computes from its arguments, the clock or chance. Open unless a role denies it.
  pattern_only,   // Likewise, but built in only inside MATCH_RECOGNIZE.
  table_history,  // Reads the past of the table that its first argument names.
  path,           // Reads the path in its first argument, which must lie under a `files` prefix.
  storage,        // Reaches files in a way that no prefix can bound. Closed unless a role opens it.
  outside,        // Closed unless a role opens it.
};

std::optional<Builtin> find_builtin(std::string_view name);
const std::vector<std::string_view>& builtin_names();  // Sorted.

}  // namespace sluice::policy
