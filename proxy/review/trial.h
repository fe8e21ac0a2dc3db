// Asks the policy what it would say, and runs nothing. Tests, replays, suggestions and the shadow policy all come
// here, and from here to the one decision function. A fact that is not known never leads to `allow`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "policy/decision.h"

namespace sluice::proxy::review {

// What a principal asks for. A part that is empty is not asked for.
struct Step {
  std::vector<std::vector<std::string>> tools;        // It needs one of each list.
  std::vector<policy::Namespace> namespaces;          // Looked up in the catalog. A catalog has no `schema`.
  std::vector<policy::ObjectName> tables, functions;  // Likewise.
  std::string path;
  std::function<std::optional<policy::Refusal>(const policy::Access&)> tools_own_rule;
  std::optional<policy::Request> statement;
  bool is_callers_sql = true;  // As opposed to SQL that a tool wrote.
};

// Each adds what it knows of one object, if anything. A table with no columns is one whose columns are not known.
struct FactSource {
  std::function<void(const policy::ObjectName&, policy::CatalogFacts&)> table, function;
};

enum class Verdict { allow, deny, undetermined };
std::string_view name_of(Verdict verdict);

// Its clauses live as long as the Access does.
struct Trial {
  Verdict verdict = Verdict::allow;
  std::string rule;                         // For `deny`.
  std::string reason;                       // Unless it is `allow`. Not for agents.
  const policy::Clause* clause = nullptr;   // For `deny`, unless no file could change it.
  std::vector<std::string> tables;          // All that it names.
  std::vector<policy::Reliance> reliances;  // Unless it is `deny`; sorted and distinct.
  policy::FactsNeeded lacking;              // For `undetermined`: what the catalog could tell.
};

Trial try_step(const Step& step, const policy::Access& access, const FactSource& facts);

// Absent for what is not a name of three parts, such as a path or a built-in function.
std::optional<policy::ObjectName> object_in(std::string_view dotted_name);

std::vector<std::string_view> rule_ids();

std::string joined(const std::vector<std::string>& texts);

}  // namespace sluice::proxy::review
