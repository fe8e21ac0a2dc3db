#include "proxy/compat/thrift/operations.h"

#include <atomic>

namespace sluice::proxy::compat {
namespace {

constexpr auto open_idle_time = std::chrono::hours(1);
constexpr auto answered_idle_time = std::chrono::minutes(15);

constexpr int fetch_next = 0;
constexpr int fetch_first = 4;
constexpr int fetch_log = 1;

// A call's status and an operation's have these fields in common.
template <typename Status>
void tell_failure(Status& status, const Failure& failure) {
  status.__set_message(describe(failure));
  status.__set_display_message(status.message);
  if (const std::string state = sql_state_of(failure); !state.empty()) status.__set_sql_state(state);
}

}  // namespace

class Operations::Operation {
 public:
  Operation(NewOperation start, std::string statement)
      : id(random_uuid()), session(std::move(start.session)), handle(std::move(statement)), layout(start.layout) {}

  // Null while it runs. Only the first end counts, so what this points to never changes.
  const Outcome<ResultSet>* end() {
    const std::lock_guard lock(mutex_);
    return end_ ? &*end_ : nullptr;
  }

  void note(Outcome<Submitted> outcome) {
    const std::lock_guard lock(mutex_);
    if (end_) return;
    if (!outcome) end_.emplace(std::unexpect, std::move(outcome.error()));
    if (outcome && outcome->rows) end_.emplace(*std::move(outcome->rows));
  }

  std::size_t footprint() {
    const auto* ended = end();
    if (ended == nullptr) return handle.size();
    return handle.size() + (*ended ? footprint_of(**ended) : describe(ended->error()).size());
  }

  tcli::OperationStatus status() {
    const auto* ended = end();
    tcli::OperationStatus reply;
    if (ended == nullptr || *ended) {
      reply.__set_state(ended == nullptr ? tcli::OperationState::RUNNING : tcli::OperationState::FINISHED);
      reply.__set_has_result(true);
      if (ended != nullptr && !(*ended)->notes().empty()) reply.status.__set_notes((*ended)->notes());
      return reply;
    }
    const Failure& failure = ended->error();
    reply.__set_state(is_fault(failure, FaultKind::cancelled) ? tcli::OperationState::CANCELED
                                                              : tcli::OperationState::FAILED);
    tell_failure(reply, failure);
    return reply;
  }

  // For one that has rows.
  RowRange next_page(const tcli::UseOperation& request) {
    const std::lock_guard lock(mutex_);
    if (request.orientation == fetch_first) next_row_ = 0;
    if (request.__isset.first_row) next_row_ = static_cast<std::size_t>(request.first_row);
    const RowRange page = page_from(**end_, next_row_, request.max_rows, request.max_bytes);
    next_row_ = page.end;
    return page;
  }

  // Rows go with the first reply only if all of them do, since a driver that ignores them would never learn of a gap.
  tcli::DirectResults direct_results(const tcli::DirectResultsWanted& wanted) {
    tcli::DirectResults direct;
    direct.status = status();
    const auto* ended = end();
    if (ended == nullptr) return direct;
    if (*ended) {
      const ResultSet& rows = **ended;
      const RowRange page = page_from(rows, 0, wanted.max_rows, wanted.max_bytes);
      direct.__isset.rows = page.end == rows.row_count();
      if (direct.__isset.rows) direct.rows = fetched_rows(rows, page, layout);
      direct.__set_metadata(direct.__isset.rows ? direct.rows.metadata : metadata_of(rows, layout));
    }
    direct.__isset.closed = !*ended || direct.__isset.rows;
    return direct;
  }

  const std::string id;
  const std::string session;
  const std::string handle;
  const Layout layout;
  std::atomic<bool> is_collected = false;

 private:
  std::mutex mutex_;
  std::optional<Outcome<ResultSet>> end_;
  std::size_t next_row_ = 0;
};

Task<Outcome<tcli::OperationStarted>> Operations::add(const Call& call, NewOperation start,
                                                      Outcome<Submitted> outcome) {
  const auto operation = std::make_shared<Operation>(start, outcome ? outcome->handle : "");
  operation->note(std::move(outcome));
  if (!start.may_return_early) {
    co_await follow_to_its_end(call, operation);
    if (!*operation->end()) co_return std::unexpected(operation->end()->error());
  }
  tcli::OperationStarted reply;
  reply.__isset.operation = true;
  reply.operation.id.guid = reply.operation.id.secret = operation->id;
  reply.operation.type = start.type;
  reply.operation.has_result = true;
  reply.__isset.direct = start.direct.has_value();
  if (start.direct) reply.direct = operation->direct_results(*start.direct);

  if (reply.direct.__isset.closed) {
    answered_.put(call.access->principal(), operation->id, operation, operation->footprint(), answered_idle_time);
  } else {
    keep_open(call, operation);
  }
  co_return reply;
}

// A principal can read as many results side by side as it may run statements, however large its role lets them be.
void Operations::keep_open(const Call& call, const Shared& operation) {
  open_.put(call.access->principal(), operation->id, operation, operation->footprint(), open_idle_time,
            call.access->limits().concurrent);
}

Task<Outcome<Operations::Shared>> Operations::find(const Call& call, const tcli::UseOperation& request) {
  for (auto* shelf : {&open_, &answered_}) {
    if (Shared operation = shelf->find(call.access->principal(), request.operation.id.guid)) co_return operation;
  }
  const Failure unknown = Fault{FaultKind::not_found,
                                "Invalid OperationHandle: you have no such operation here. It was closed, has expired, "
                                "made room for newer ones, or belongs to another replica of Sluice."};
  co_return std::unexpected(co_await desk_.turn_down(call, "{}", unknown));
}

Task<> Operations::follow(const Call& call, const Shared& operation) {
  if (operation->end() != nullptr) co_return;
  if (co_await desk_.submissions.still_runs_here(call, operation->handle, time_to_hold)) co_return;
  if (operation->is_collected.exchange(true)) {
    // Another call is about to note its end.
    co_await sleep_for(std::chrono::milliseconds(10), std::stop_token());
    co_return;
  }
  operation->note(co_await desk_.submissions.finish(call, operation->handle));
  // It has grown.
  if (open_.find(call.access->principal(), operation->id)) keep_open(call, operation);
}

// The statement ends with the call, as nobody else would wait for it.
Task<> Operations::follow_to_its_end(const Call& call, const Shared& operation) {
  while (operation->end() == nullptr && !call.stop.stop_requested()) co_await follow(call, operation);
  if (operation->end() != nullptr) co_return;
  std::ignore = co_await stop(call, operation);
  operation->note(std::unexpected(Fault{FaultKind::cancelled, "The call was cancelled."}));
}

Task<Outcome<Operations::Shared>> Operations::find_with_rows(const Call& call, const tcli::UseOperation& request) {
  const auto found = co_await find(call, request);
  if (!found) co_return found;
  const Shared& operation = *found;
  co_await follow_to_its_end(call, operation);
  if (!*operation->end()) co_return std::unexpected(operation->end()->error());
  if (operation->handle.empty()) co_return found;
  // The rows were charged and recorded as a whole, but the policy may have changed since.
  const Outcome<> allowed = desk_.submissions.confirm(call, operation->handle);
  if (allowed && call.access->may_use_tool(call.tool)) co_return found;
  const Outcome<> recorded = co_await desk_.record(call, "{}", allowed);
  co_return std::unexpected(recorded.error());
}

Task<Outcome<>> Operations::stop(const Call& call, const Shared& operation) {
  if (operation->end() != nullptr || !desk_.submissions.is_running(call, operation->handle)) co_return Outcome<>();
  co_return co_await desk_.cancel(call, operation->handle);
}

Task<Outcome<tcli::OperationStatus>> Operations::status(const Call& call, const tcli::UseOperation& request) {
  const auto found = co_await find(call, request);
  if (!found) co_return std::unexpected(found.error());
  co_await follow(call, *found);
  co_return (*found)->status();
}

Task<Outcome<tcli::ResultMetadata>> Operations::metadata(const Call& call, const tcli::UseOperation& request) {
  const auto found = co_await find_with_rows(call, request);
  co_return found.transform([](const Shared& operation) { return metadata_of(**operation->end(), operation->layout); });
}

Task<Outcome<tcli::Fetched>> Operations::fetch(const Call& call, const tcli::UseOperation& request) {
  if (request.fetch_type == fetch_log) co_return fetched_rows(ResultSet({{"log", "STRING"}}, {}), {}, std::nullopt);
  if (request.orientation != fetch_next && request.orientation != fetch_first) {
    co_return bad_request("Rows can be fetched only forwards, or from the first again.");
  }
  const auto found = co_await find_with_rows(call, request);
  co_return found.transform([&](const Shared& operation) {
    return fetched_rows(**operation->end(), operation->next_page(request), operation->layout);
  });
}

Task<Outcome<tcli::Done>> Operations::cancel(const Call& call, const tcli::UseOperation& request) {
  const auto found = co_await find(call, request);
  if (!found) co_return std::unexpected(found.error());
  const Outcome<> stopped = co_await stop(call, *found);
  co_return stopped.transform([] { return tcli::Done(); });
}

// One that is gone already needs no closing.
Task<Outcome<tcli::Done>> Operations::close(const Call& call, const tcli::UseOperation& request) {
  const std::string& id = request.operation.id.guid;
  const Shared operation = open_.find(call.access->principal(), id);
  for (auto* shelf : {&open_, &answered_}) shelf->erase(call.access->principal(), id);
  if (operation) std::ignore = co_await stop(call, operation);
  co_return tcli::Done();
}

Task<> Operations::close_all(const Call& call, const std::string& session) {
  std::vector<Shared> closed;
  for (auto* shelf : {&open_, &answered_}) {
    shelf->erase_if(call.access->principal(), [&](const Shared& operation) {
      if (operation->session == session) closed.push_back(operation);
      return operation->session == session;
    });
  }
  for (const Shared& operation : closed) std::ignore = co_await stop(call, operation);
}

void Operations::sweep(Clock::time_point now) {
  open_.sweep(now);
  answered_.sweep(now);
}

tcli::Status failed_status(const Failure& failure) {
  tcli::Status status;
  status.code = tcli::StatusCode::FAILED;
  tell_failure(status, failure);
  return status;
}

}  // namespace sluice::proxy::compat
