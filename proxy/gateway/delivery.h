// The last step before a statement's rows leave, whether they came at once or were fetched later.
#pragma once

#include "proxy/gateway/handle.h"
#include "proxy/gateway/parts.h"
#include "proxy/submissions.h"

namespace sluice::proxy {

// Clients commonly give up on a call after a minute.
inline constexpr auto hand_back_after = std::chrono::seconds(45);

// The most that a result may hold: the least of the principal's limits, its budgets and the caller's own limits.
Task<Outcome<ResultCap>> cap_for(Gateway::Parts& parts, const Call& call, const CallerLimits& asked);

// Caps, charges and records. Gives no rows for a statement that is still running.
Task<Outcome<std::optional<ResultSet>>> deliver(Gateway::Parts& parts, const Call& call, const Handle& statement,
                                                ResultCap cap, Execution execution, Clock::time_point start);

Outcome<Answer> answer_of(Outcome<Submitted> submitted);

}  // namespace sluice::proxy
