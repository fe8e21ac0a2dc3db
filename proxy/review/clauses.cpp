#include "proxy/review/clauses.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "policy/name_set.h"

namespace sluice::proxy::review {

std::string place_of(const policy::Clause& clause, const std::string& file) {
  return clause.line > 0 ? file + ':' + std::to_string(clause.line) : "";
}

std::string wording_of(const policy::Clause& clause) {
  if (clause.role.empty()) return "no role of " + clause.text + " allows it";
  return "roles." + clause.role + '.' + std::string(clause.key) + (clause.target.empty() ? "" : '.' + clause.target) +
         ": " + clause.text;
}

std::string cite(const policy::Clause& clause, const std::string& file) {
  return (clause.line > 0 ? place_of(clause, file) + ": " : "") + wording_of(clause);
}

std::vector<const policy::Clause*> clauses_of(const std::vector<policy::Reliance>& reliances) {
  auto clauses = std::ranges::to<std::vector>(reliances | std::views::transform(&policy::Reliance::clause));
  std::erase_if(clauses, [](const policy::Clause* clause) { return clause == nullptr || clause->is_default; });
  std::ranges::sort(clauses, {}, [](const policy::Clause* clause) {
    return std::tie(clause->line, clause->role, clause->key, clause->target, clause->text);
  });
  clauses.erase(std::ranges::unique(clauses).begin(), clauses.end());
  return clauses;
}

policy::ObjectName pattern_in(const policy::Clause& clause) {
  std::vector<std::string> parts = policy::split_name(clause.text).value();
  parts.resize(3, "*");
  return {parts[0], parts[1], parts[2]};
}

}  // namespace sluice::proxy::review
