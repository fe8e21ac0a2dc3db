// One look at data that is not a statement's: its decision is on disk before it starts, and what it found is charged
// and recorded before that leaves.
#pragma once

#include <functional>

#include "proxy/gateway/records.h"
#include "proxy/tools/services.h"

namespace sluice::proxy {

class Look {
 public:
  // `subject` adds the fields that say what is looked at, to both records.
  Look(Gateway& gateway, const Call& call, std::function<void(Record&)> subject)
      : gateway(gateway), call(call), subject_(std::move(subject)) {}

  // Gives the most that may be returned; or `failure`, if there is one. Only after success may the look go on.
  Task<Outcome<ResultCap>> begin(const Failure* failure = nullptr);

  struct Amount {
    std::uint64_t rows = 0, bytes = 0;
    bool truncated = false;
  };
  Task<Outcome<>> end(Amount found);
  // Caps the rows too. `more_bytes` leave beside them.
  Task<Outcome<>> end(ResultSet& rows, std::uint64_t more_bytes = 0);
  Task<std::unexpected<Failure>> fail(Failure failure);

  Gateway& gateway;
  const Call& call;
  const Errand errand = errand_for(call);
  WorkspaceServices* const services = gateway.parts().warehouse.services(errand);  // Null without a workspace.
  const std::string id = new_record_id();

 private:
  Task<Outcome<>> record_outcome(const Failure* failure, Amount amount);

  std::function<void(Record&)> subject_;
  Clock::time_point start_ = Clock::now();
  ResultCap cap_;
};

// As in 2026-01-31T09:30:00Z.
std::string time_text(std::chrono::sys_seconds time);

}  // namespace sluice::proxy
