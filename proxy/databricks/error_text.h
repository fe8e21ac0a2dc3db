// Databricks words its errors for the holder of the credential, who may see more than the principal does.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "policy/decision.h"

namespace sluice::proxy::databricks {

// Keeps the error's class and prose. A name or value in it stays only if the statement has it too.
class ErrorFilter {
 public:
  // For an error that belongs to no statement, or to one that this process did not send.
  ErrorFilter() = default;
  ErrorFilter(std::string_view sql, std::span<const policy::Parameter> parameters);

  std::string clean(std::string_view message, std::string_view sql_state = {}) const;

 private:
  bool knows(std::string_view text) const;
  std::string without_unknown_quotes(std::string_view text, bool quotes_pair_up) const;
  std::string without_unknown_names(std::string_view text) const;

  std::set<std::string, std::less<>> words_;
  std::vector<std::string> secrets_;
};

// For a plan, or any other text.
std::string without_locations(std::string_view text);

}  // namespace sluice::proxy::databricks
