// Starting statements.
#include <algorithm>
#include <boost/scope/scope_exit.hpp>

#include "grammar/statement.h"
#include "proxy/gateway/delivery.h"
#include "proxy/gateway/execution.h"
#include "proxy/gateway/judgement.h"
#include "proxy/gateway/records.h"
#include "proxy/gateway/running.h"
#include "proxy/metadata.h"

namespace sluice::proxy {
namespace {

// How long a finished statement's rows can still be fetched.
constexpr auto time_to_collect = std::chrono::hours(1);

// Only the process that sent it knows to take storage locations and users' names out of its result.
bool needs_its_sender(const policy::ApprovedStatement& statement) {
  const auto& node = statement.tree().node;
  return std::holds_alternative<sql::Explain>(node) || std::holds_alternative<sql::DescribeTable>(node);
}

// Such a statement takes its namespace to the warehouse, whose answer would show whether a hidden one exists.
Outcome<> judge_callers_namespace(const Call& call, const policy::ApprovedStatement& statement) {
  const auto& used = statement.session_namespace();
  if (!used) return {};
  const policy::Namespace& chosen = call.defaults;
  if (chosen.schema.empty() ? chosen.catalog.empty() || call.access->may_see_catalog(used->catalog)
                            : call.access->may_see_schema(used->catalog, used->schema)) {
    return {};
  }
  return std::unexpected(
      policy::Refusal{.rule = policy::Rule::table,
                      .message = "The catalog or schema that you chose does not exist, or you may read nothing in it.",
                      .hint = "SHOW CATALOGS and SHOW SCHEMAS list what you may read."});
}

// One request, from its text to its rows or its handle. Without a submission it has a handle only while it runs.
class Launch {
 public:
  Launch(Gateway& gateway, const Call& call, SqlRequest request, std::optional<Submission> submission)
      : gateway_(gateway), parts_(gateway.parts()), call_(call), request_(std::move(request)), submission_(submission) {
    if (submission_) handle_.limits = submission_->limits;
    options_ = {.audit_id = new_record_id(), .time_limit = std::min(call.access->limits().time, handle_.limits.time)};
  }

  Task<Outcome<Submitted>> run() {
    const auto start = Clock::now();
    const boost::scope::scope_exit leave([this] {
      if (holds_place_) parts_.custody->leave_place(principal(), options_.audit_id);
    });
    judgement_ = co_await judge(gateway_, parts_, call_, request_);
    if (!judgement_.failure) {
      const Outcome<> ready = co_await get_ready();
      if (!ready) judgement_.failure = ready.error();
    }
    // Record first: after a crash, a record with no statement is harmless; a statement with no record is not.
    Outcome<> step =
        co_await record_judgement(parts_, call_, record_of(call_, "decision", options_.audit_id), request_, judgement_);
    if (step) step = co_await run_all_but_last();
    if (!step) co_return std::unexpected(step.error());

    Execution execution = co_await run_last();
    const bool is_running = execution.outcome && rows_of(execution) == nullptr;
    handle_.audit_id = options_.audit_id;
    handle_.tables = judgement_.decision.tables;
    handle_.notes = last().notes();
    if (!needs_its_sender(last())) handle_.statement_id = execution.statement_id;
    auto rows = co_await deliver(parts_, call_, handle_, options_.cap, std::move(execution), start);
    if (!rows) {
      // No handle goes out, so nobody could collect it.
      if (is_running) co_await abandon();
      co_return std::unexpected(std::move(rows.error()));
    }
    if (is_running && !local_) {
      parts_.custody->note_remote(principal(), {handle_.statement_id, options_});
      holds_place_ = false;
    }
    co_return Submitted{is_running || submission_ ? signed_handle() : "", *std::move(rows)};
  }

 private:
  const std::string& principal() const { return call_.access->principal(); }
  const policy::ApprovedStatement& last() const { return judgement_.decision.verdict->back(); }

  Task<Outcome<>> get_ready() {
    for (const policy::ApprovedStatement& statement : *judgement_.decision.verdict) {
      if (Outcome<> judged = judge_callers_namespace(call_, statement); !judged) co_return judged;
    }
    const Outcome<> placed = co_await wait_for_place(parts_, call_, options_.audit_id);
    holds_place_ = placed.has_value();
    if (!placed) co_return placed;
    const auto cap = co_await cap_for(parts_, call_, handle_.limits);
    if (!cap) co_return std::unexpected(cap.error());
    options_.cap = *cap;
    co_return Outcome<>();
  }

  Task<Execution> execute(const policy::ApprovedStatement& statement) {
    if (is_answered_from_catalog(statement.tree())) {
      auto rows = co_await answer_from_catalog(statement.tree(), gateway_, call_, options_.cap);
      // The statement's own record covers its lookups.
      visit_of(call_).lookups.clear();
      visit_of(call_).tables.clear();
      co_return Execution{.outcome = std::move(rows)};
    }
    const Errand errand = errand_for(call_);
    co_return co_await await_warehouse(parts_, call_, parts_.warehouse.execute(statement, errand, options_),
                                       statement.parameters());
  }

  // Their rows go nowhere, so they are not charged.
  Task<Outcome<>> run_all_but_last() {
    const policy::Decision& decision = judgement_.decision;
    for (std::size_t index = 0; index + 1 < decision.verdict->size(); ++index) {
      const auto start = Clock::now();
      Execution execution = co_await execute((*decision.verdict)[index]);
      Record record = outcome_record(call_, options_.audit_id, decision.tables, execution, start);
      record.flag("returned", false);
      const Outcome<> recorded =
          co_await record_step(parts_, call_, std::move(record), Durability::written, failure_of(execution.outcome));
      if (!recorded) co_return recorded;
    }
    co_return Outcome<>();
  }

  Task<Execution> run_last() {
    if (!submission_) {
      if (request_.may_hand_back) options_.hand_back_at = visit_of(call_).start + hand_back_after;
      co_return co_await execute(last());
    }
    options_.hand_back_at = visit_of(call_).start + submission_->wait;
    const bool warehouse_hands_back = !parts_.warehouse.id().empty() && !needs_its_sender(last());
    if (!is_answered_from_catalog(last().tree()) && (submission_->is_in_session || !warehouse_hands_back)) {
      co_return co_await run_last_locally();
    }
    Execution execution = co_await execute(last());
    if (rows_of(execution) != nullptr && !submission_->is_in_session) {
      parts_.custody->keep(principal(), options_.audit_id, std::make_shared<Execution>(execution));
    }
    co_return execution;
  }

  Task<Execution> run_last_locally() {
    local_ = co_await start_local_run(parts_, call_, last(), options_, judgement_.decision.tables);
    holds_place_ = false;
    // Until the caller has a handle, the statement ends with its call.
    const std::stop_callback on_stop(call_.stop, [this] { local_->stop.request_stop(); });
    Execution execution = co_await wait_for_local_run(call_, *local_, options_.hand_back_at, std::stop_token());
    local_->was_handed_back = execution.outcome && rows_of(execution) == nullptr;
    if (!local_->was_handed_back && submission_->is_in_session) parts_.custody->forget(principal(), options_.audit_id);
    co_return execution;
  }

  Task<> abandon() {
    if (local_) {
      local_->stop.request_stop();
      co_return;
    }
    const Errand errand{.principal = principal()};
    std::ignore = co_await wait_for(call_, parts_.warehouse.cancel(handle_.statement_id, errand));
  }

  std::string signed_handle() {
    handle_.deadline = std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now() + options_.start_limit +
                                                               options_.time_limit + time_to_collect);
    handle_.functions = judgement_.decision.functions;
    const auto add_reached = [&](const auto& facts, const std::vector<std::string>& named) {
      for (const auto& fact : facts) {
        std::string name = policy::dotted(fact.first);
        if (!std::ranges::binary_search(named, name)) handle_.reached.push_back(std::move(name));
      }
    };
    add_reached(judgement_.facts.tables, handle_.tables);
    add_reached(judgement_.facts.functions, handle_.functions);
    handle_.terms = terms_under(*call_.access, handle_);
    return sign(handle_, principal(), parts_.keys.handles);
  }

  Gateway& gateway_;
  Gateway::Parts& parts_;
  const Call& call_;
  const SqlRequest request_;
  const std::optional<Submission> submission_;

  RunOptions options_;
  Judgement judgement_;
  Handle handle_;
  bool holds_place_ = false;  // Whether giving the place up is still this object's job.
  std::shared_ptr<LocalRun> local_;
};

}  // namespace

Task<Outcome<Answer>> Gateway::run(const Call& call, SqlRequest request) {
  Launch launch(*this, call, std::move(request), std::nullopt);
  co_return answer_of(co_await launch.run());
}

Task<Outcome<Submitted>> Submissions::submit(const Call& call, SqlRequest request, Submission submission) {
  Launch launch(gateway_, call, std::move(request), submission);
  co_return co_await launch.run();
}

}  // namespace sluice::proxy
