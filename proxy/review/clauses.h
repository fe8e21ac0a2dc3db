// The file's clauses, for people.
#pragma once

#include <string>
#include <vector>

#include "policy/clause.h"

namespace sluice::proxy::review {

// "sluice.yaml:12"; empty for the roles that an identity provider gave.
std::string place_of(const policy::Clause& clause, const std::string& file);

// "roles.support.tables.deny: main.hr.*"
std::string wording_of(const policy::Clause& clause);

// Both, as in "sluice.yaml:12: roles.support.tables.deny: main.hr.*".
std::string cite(const policy::Clause& clause, const std::string& file);

// Those that the file states, in its order and each once.
std::vector<const policy::Clause*> clauses_of(const std::vector<policy::Reliance>& reliances);

// For a clause that holds a pattern of tables.
policy::ObjectName pattern_in(const policy::Clause& clause);

}  // namespace sluice::proxy::review
