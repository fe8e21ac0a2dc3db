// What a driver has started and may come back to: statements and listings. Safe to use from any thread.
#pragma once

#include "proxy/compat/desk.h"
#include "proxy/compat/thrift/row_sets.h"
#include "proxy/shelf.h"

namespace sluice::proxy::compat {

struct NewOperation {
  std::string session;
  tcli::OperationType::type type = tcli::OperationType::STATEMENT;
  Layout layout;
  std::optional<tcli::DirectResultsWanted> direct;
  bool may_return_early = true;  // Or else the driver takes the reply to mean that it has ended.
};

class Operations {
 public:
  explicit Operations(Desk& desk) : desk_(desk) {}

  // The gateway's handle is empty for what did not run as a statement.
  Task<Outcome<tcli::OperationStarted>> add(const Call& call, NewOperation start, Outcome<Submitted> outcome);

  Task<Outcome<tcli::OperationStatus>> status(const Call& call, const tcli::UseOperation& request);
  Task<Outcome<tcli::ResultMetadata>> metadata(const Call& call, const tcli::UseOperation& request);
  Task<Outcome<tcli::Fetched>> fetch(const Call& call, const tcli::UseOperation& request);
  Task<Outcome<tcli::Done>> cancel(const Call& call, const tcli::UseOperation& request);
  Task<Outcome<tcli::Done>> close(const Call& call, const tcli::UseOperation& request);
  Task<> close_all(const Call& call, const std::string& session);

  void sweep(Clock::time_point now);

 private:
  class Operation;
  using Shared = std::shared_ptr<Operation>;

  void keep_open(const Call& call, const Shared& operation);
  Task<Outcome<Shared>> find(const Call& call, const tcli::UseOperation& request);
  // Waits a moment for one that is running.
  Task<> follow(const Call& call, const Shared& operation);
  Task<> follow_to_its_end(const Call& call, const Shared& operation);
  Task<Outcome<Shared>> find_with_rows(const Call& call, const tcli::UseOperation& request);
  Task<Outcome<>> stop(const Call& call, const Shared& operation);

  Desk& desk_;
  Shelf<Operation> open_;
  // Those whose whole answer went with their first reply. A driver that started one in the background ignores that
  // answer and asks again; kept apart, they push out nothing that is still open.
  Shelf<Operation> answered_;
};

tcli::Status failed_status(const Failure& failure);

}  // namespace sluice::proxy::compat
