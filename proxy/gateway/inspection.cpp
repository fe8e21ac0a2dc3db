#include "proxy/gateway/inspection.h"

#include "proxy/gateway/judgement.h"
#include "proxy/gateway/records.h"

namespace sluice::proxy {

Task<Outcome<>> inspect(Gateway& gateway, const Call& call, Gateway::Work work) {
  call.visit = std::make_shared<Visit>();
  const Outcome<> outcome = co_await work();
  Record record = record_of(call, "check", new_record_id());
  add_verdict(record, failure_of(outcome));
  add_lookups(record, call);
  co_return co_await record_step(gateway.parts(), call, std::move(record), Durability::written, failure_of(outcome));
}

Task<Outcome<>> look_up_facts(Gateway& gateway, const Call& call, const policy::FactsNeeded& needed,
                              policy::CatalogFacts& facts) {
  for (const policy::ObjectName& name : needed.tables) visit_of(call).lookups.insert("table " + policy::dotted(name));
  for (const policy::ObjectName& name : needed.functions)
    visit_of(call).lookups.insert("function " + policy::dotted(name));
  return fetch_facts(gateway.parts().warehouse, call, needed, facts);
}

}  // namespace sluice::proxy
