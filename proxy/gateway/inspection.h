// Looks at the catalog that an operator's command takes on a principal's behalf. They need no tool and count against
// no limit, but they are recorded.
#pragma once

#include "proxy/gateway.h"

namespace sluice::proxy {

// Runs `work`, which may use the gateway's look-ups, and then leaves a `check` record of them.
Task<Outcome<>> inspect(Gateway& gateway, const Call& call, Gateway::Work work);

// For use inside `work`. Adds the objects' facts, unfiltered: they are for the policy, and never for an agent.
Task<Outcome<>> look_up_facts(Gateway& gateway, const Call& call, const policy::FactsNeeded& needed,
                              policy::CatalogFacts& facts);

}  // namespace sluice::proxy
