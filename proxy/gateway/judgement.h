// From a request to the policy's decision, with the catalog facts that it needs.
#pragma once

#include "proxy/audit/record.h"
#include "proxy/gateway/parts.h"

namespace sluice::proxy {

struct Judgement {
  policy::Namespace defaults;
  policy::CatalogFacts facts;
  policy::Decision decision;
  // The decision's refusal, or the fault that kept it from being reached.
  std::optional<Failure> failure;
};

// Where short names point, as far as the file and the caller say; and with the rest taken from the usual place.
policy::Namespace stated_namespace(policy::Namespace in_file, const policy::Namespace& asked);
policy::Namespace completed_namespace(policy::Namespace stated, const policy::Namespace& usual);

// Runs `job`, on a thread of its own if `sql` is long, so that it holds up nobody else's call.
Task<> work_on(const std::string& sql, std::function<void()> job);

Task<Outcome<>> fetch_facts(Warehouse& warehouse, const Call& call, const policy::FactsNeeded& needed,
                            policy::CatalogFacts& facts);

// A replay needs a table's columns to try a new mask on it. Once in a while is enough, and keeps records short.
std::set<policy::ObjectName> tables_to_describe(Gateway::Parts& parts, const policy::CatalogFacts& facts);

// Refuses SQL that the caller wrote unless it has a tool for that.
void require_right_to_sql(policy::Decision& decision, const policy::Access& access, Author author);

Task<Judgement> judge(Gateway& gateway, Gateway::Parts& parts, const Call& call, const SqlRequest& request);

// Flushes the record before it returns if anything is to run. Gives the judgement's failure, if it has one.
Task<Outcome<>> record_judgement(Gateway::Parts& parts, const Call& call, Record record, const SqlRequest& request,
                                 const Judgement& judgement);

}  // namespace sluice::proxy
