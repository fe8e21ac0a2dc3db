// Drivers' sessions, and the calls that start an operation in one. Safe to use from any thread.
#pragma once

#include "proxy/compat/thrift/listings.h"
#include "proxy/compat/thrift/operations.h"
#include "proxy/compat/thrift/session_state.h"

namespace sluice::proxy::compat {

class Sessions {
 public:
  Sessions(Desk& desk, Operations& operations) : desk_(desk), operations_(operations) {}

  Task<Outcome<tcli::SessionOpened>> open(const Call& call, const tcli::OpenSession& request);
  Task<Outcome<tcli::Done>> close(const Call& call, const tcli::CloseSession& request);
  Task<Outcome<tcli::OperationStarted>> execute(const Call& caller, const tcli::ExecuteStatement& request);
  Task<Outcome<tcli::OperationStarted>> list(const Call& caller, const tcli::ListObjects& request, Depth depth,
                                             std::vector<std::string> table_types);

  void sweep(Clock::time_point now) { sessions_.sweep(now); }

 private:
  struct Session {
    std::mutex mutex;
    SessionState state;
  };

  Task<Outcome<std::shared_ptr<Session>>> find(const Call& call, const tcli::SessionHandle& handle);
  Task<Outcome<Submitted>> run(const Call& call, Session& session, const tcli::ExecuteStatement& request);
  Task<Outcome<Submitted>> use(const Call& call, Session& session, UseStatement statement);

  Desk& desk_;
  Operations& operations_;
  Shelf<Session> sessions_;
};

}  // namespace sluice::proxy::compat
