// What an audit record says was asked for, by whom, and on what facts. It reads the records of every release.
#pragma once

#include <boost/json/fwd.hpp>

#include "proxy/review/trial.h"

namespace sluice::proxy::review {

// A caller whose roles an identity provider gave. Older records say less of it.
struct Claims {
  std::vector<std::string> roles;               // Empty if the record does not say.
  std::vector<std::string> groups;              // Likewise.
  std::vector<std::string> attributes;          // The names of those that it is known to have,
  std::vector<std::string> missing_attributes;  // and to lack.

  auto operator<=>(const Claims&) const = default;
};

struct PastStep {
  std::string id, time, policy_hash;
  std::string principal, tool;
  std::optional<Claims> claims;  // Set if it signed in with a JWT.

  Step step;  // Its statement has the namespace that was used then.
  policy::Namespace asked_namespace;
  bool has_literals = true;
  bool is_query = false;
  std::vector<std::string> tables, functions;
  policy::CatalogFacts facts;
  std::string genie_space, index;
  std::vector<std::string> searched_columns;  // Of the index.

  std::string rule;     // The one that refused it; empty if it was allowed.
  std::string message;  // Why, if the record says.
  std::string example;  // What it was, for people.
};

// Whether the record holds a verdict that another policy could change. Rates, budgets and faults are not such.
bool is_replayable(const boost::json::object& record);
PastStep read_past_step(const boost::json::object& record);

// Equal for records that every policy must judge alike.
void append_case_key(const boost::json::object& record, std::string& key);

// Adds the record's `facts`. What the record does not know, such as a table's columns, stays as it was.
void read_facts(const boost::json::object& record, policy::CatalogFacts& facts);

std::vector<std::string> texts_of(const boost::json::object& record, std::string_view field);

}  // namespace sluice::proxy::review
