// A statement's time in custody: getting a place, running apart from its call, and giving the place up.
#pragma once

#include "proxy/gateway/custody.h"
#include "proxy/gateway/parts.h"

namespace sluice::proxy {

// Waits a while for one of the principal's places, and refuses as `rate` if none comes free.
Task<Outcome<>> wait_for_place(Gateway::Parts& parts, const Call& call, const std::string& audit_id);

// Starts a statement that has a place on a task of its own, which keeps its end and leaves the place. If it has been
// handed back by then, the task also records the end, since nobody may come for it.
Task<std::shared_ptr<LocalRun>> start_local_run(Gateway::Parts& parts, const Call& call,
                                                const policy::ApprovedStatement& statement, const RunOptions& options,
                                                const std::vector<std::string>& tables);
// Its end, or StillRunning once the time has come or `stop` is asked for.
Task<Execution> wait_for_local_run(const Call& call, const LocalRun& run, Clock::time_point until,
                                   std::stop_token stop);

// Asks the warehouse after a statement that it handed back. One that has ended leaves its place.
enum class Keep { nothing, end };
Task<Execution> resume_remote_run(Gateway::Parts& parts, const Call& call, const RemoteRun& run, Keep keep);

}  // namespace sluice::proxy
