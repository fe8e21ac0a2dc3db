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

Task<Judgement> judge(Gateway& gateway, Gateway::Parts& parts, const Call& call, const SqlRequest& request);

// Flushes the record before it returns if anything is to run. Gives the judgement's failure, if it has one.
Task<Outcome<>> record_judgement(Gateway::Parts& parts, const Call& call, Record record, const SqlRequest& request,
                                 const Judgement& judgement);

}  // namespace sluice::proxy
