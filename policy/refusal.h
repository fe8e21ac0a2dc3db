#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "grammar/text.h"

namespace sluice::policy {

// The public rule ids. `id_of` gives each one's name.
enum class Rule {
  parse,
  too_large,
  single_statement,
  read_only,
  system_table,
  file_access,
  function,
  dynamic_sql,
  table,
  column,
  history,
  tool,
  rate,
  budget,
  timeout,
  unsupported,
};
std::string_view id_of(Rule rule);

// All of this goes to the agent, so it names only what the agent wrote or may read.
struct Refusal {
  Rule rule = Rule::parse;
  std::string message;  // One sentence.
  std::string hint;     // How to mend the request; never how to loosen the policy.
  std::optional<sql::Location> location;
};

// "Refused (table) at line 1, column 15: <message> <hint>"
std::string describe(const Refusal& refusal);

}  // namespace sluice::policy
