// From a recorded decision to rows that may leave: the wait, the cap, the charge and the record of the outcome.
#pragma once

#include <span>

#include "proxy/audit/record.h"
#include "proxy/gateway/parts.h"

namespace sluice::proxy {

// Waits for a statement, and counts it as in flight meanwhile. Secrets are taken out of its failure's message.
Task<Execution> await_warehouse(Gateway::Parts& parts, const Call& call, Task<Execution> statement,
                                std::span<const policy::Parameter> parameters);

// Holds the rows to the cap whatever the warehouse did, and charges them. A refusal takes their place if it must.
// `limits` is what the cap would be with no budgets, if that is less than the principal's limits.
Task<> cap_and_charge(Gateway::Parts& parts, const Call& call, ResultCap cap, Execution& execution,
                      std::optional<ResultCap> limits = std::nullopt);
void hold_to_cap(ResultSet& rows, ResultCap cap);

// The rows of an execution that has them; otherwise null.
ResultSet* rows_of(Execution& execution);

Record outcome_record(const Call& call, const std::string& audit_id, std::span<const std::string> tables,
                      Execution& execution, Clock::time_point start);

}  // namespace sluice::proxy
