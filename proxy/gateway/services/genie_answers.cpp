#include "proxy/gateway/services/genie_answers.h"

#include <algorithm>

#include "proxy/gateway/execution.h"

namespace sluice::proxy {
namespace {

using namespace std::chrono_literals;

constexpr auto longest_answer_time = 10min;
constexpr std::string_view forgotten = "Genie has lost this question. Ask it again.";
constexpr std::string_view rerun_note =
    "Genie's own text and rows are withheld, since they may hold more than you may see. "
    "The rows here come from running its SQL under your access.";
constexpr std::string_view fresh_rows_note =
    "Genie no longer has its rows, so Sluice ran its SQL again. They may differ from those that its text describes.";

bool is_overdue(const Turn& turn) { return wall_seconds() > turn.asked_at + longest_answer_time; }

bool is_interruption(const Failure& failure) {
  const auto* fault = std::get_if<Fault>(&failure);
  return fault != nullptr && (fault->kind == FaultKind::cancelled || fault->kind == FaultKind::audit);
}

// Polls no more often than Databricks advises, after the first seconds.
class Backoff {
 public:
  Backoff(const Call& call, const Turn& turn) : call_(call), turn_(turn) {}

  // False if the call must end first.
  Task<bool> wait(std::string activity) {
    const Clock::duration left = hand_back_time(call_) - Clock::now();
    if (left <= 0s) co_return false;
    if (call_.progress)
      call_.progress(activity + " (" + std::to_string((wall_seconds() - turn_.asked_at) / 1s) + " s)");
    pause_ = std::min<Clock::duration>(pause_ * 3 / 2 + 100ms, 5s);
    co_return co_await wait_for(call_, sleep_for(std::min(pause_, left), call_.stop));
  }

 private:
  const Call& call_;
  const Turn& turn_;
  Clock::duration pause_{};
};

// Genie may replace a query that it has run, and it remembers the rows all the same. True if any is new.
bool note_queries(Turn& turn, const GenieReply& reply) {
  const std::size_t before = turn.queries.size();
  for (const GenieQuery& query : reply.queries) {
    std::erase_if(turn.queries, [&](const GenieQuery& seen) {
      const auto value = &policy::Parameter::value;
      return seen.sql == query.sql && std::ranges::equal(seen.parameters, query.parameters, {}, value, value) &&
             (seen.statement_id.empty() || seen.statement_id == query.statement_id);
    });
    turn.queries.push_back(query);
  }
  return turn.queries.size() > before;
}

// Absent if the call must end first. A reply that is still running has run out of time.
Task<Outcome<std::optional<GenieReply>>> await_reply(GenieLook& look, Turn& turn) {
  for (Backoff backoff(look.call, turn);;) {
    const Clock::time_point deadline = std::min(Clock::now() + 30s, hand_back_time(look.call));
    const auto reply = co_await wait_for(look.call, look.services->reply(turn.message, deadline, look.errand));
    if (!reply && is_interruption(reply.error())) co_return std::unexpected(reply.error());
    const bool has_news = reply && note_queries(turn, *reply);
    if (reply && reply->status != GenieStatus::running) co_return *reply;
    if (is_overdue(turn)) co_return GenieReply();
    // A poll that was cut short for the hand-back has not failed.
    if (!reply && Clock::now() >= hand_back_time(look.call)) co_return std::nullopt;
    if (!reply) co_return std::unexpected(reply.error());
    if (has_news) co_await look.store.save(look.conversation, turn);
    if (!co_await backoff.wait(reply->activity)) co_return std::nullopt;
  }
}

std::optional<Failure> failure_in(const GenieReply& reply) {
  switch (reply.status) {
    case GenieStatus::completed:
    case GenieStatus::expired: return std::nullopt;
    case GenieStatus::running:
      return policy::Refusal{policy::Rule::timeout, "Genie did not answer within 10 minutes.",
                             "Ask a simpler question."};
    case GenieStatus::cancelled:
      return Fault{FaultKind::statement, "The question was cancelled in Genie. Ask it again."};
    case GenieStatus::lost: return Fault{FaultKind::not_found, std::string(forgotten)};
    case GenieStatus::failed: break;
  }
  const std::string type = reply.error_type.empty() ? "" : " (" + reply.error_type + ')';
  return Fault{FaultKind::statement, "Genie could not answer" + type + ". Ask again, perhaps in other words."};
}

// Absent while the statement runs, and then the turn has its handle.
Task<Outcome<std::optional<ResultSet>>> run_again(GenieLook& look, Turn& turn) {
  const GenieQuery& query = turn.queries.back();
  const SqlRequest request{
      .sql = query.sql, .parameters = query.parameters, .author = Author::tool, .may_hand_back = true};
  Task<Outcome<Answer>> run =
      turn.handle.empty() ? look.gateway.run(look.call, request) : look.gateway.poll(look.call, turn.handle);
  Outcome<Answer> answer = co_await std::move(run);
  if (!answer) co_return std::unexpected(answer.error());
  if (auto* rows = std::get_if<ResultSet>(&*answer)) co_return std::move(*rows);
  turn.handle = std::get<Pending>(*answer).handle;
  co_await look.store.save(look.conversation, turn);
  co_return std::nullopt;
}

// Absent if the call must end first.
Task<Outcome<std::optional<ResultSet>>> await_genie_rows(GenieLook& look, const Turn& turn, ResultCap cap) {
  for (Backoff backoff(look.call, turn);;) {
    Execution execution =
        co_await wait_for(look.call, look.services->reply_rows(turn.message, turn.queries.back(), cap, look.errand));
    if (!execution.outcome) co_return std::unexpected(execution.outcome.error());
    if (ResultSet* rows = rows_of(execution)) co_return std::move(*rows);
    if (is_overdue(turn)) co_return std::unexpected(*failure_in({}));
    if (!co_await backoff.wait("Genie is running its query")) co_return std::nullopt;
  }
}

// False if the call must end first.
Task<Outcome<bool>> add_rows(GenieLook& look, Turn& turn, bool has_genie_rows, ResultCap cap, GenieAnswer& answer) {
  Outcome<std::optional<ResultSet>> rows;
  if (has_genie_rows) rows = co_await await_genie_rows(look, turn, cap);
  answer.is_charged = !has_genie_rows || (!rows && !is_interruption(rows.error()));
  if (answer.is_charged) rows = co_await run_again(look, turn);
  if (!rows) co_return std::unexpected(rows.error());
  answer.rows = *std::move(rows);
  co_return answer.rows.has_value();
}

}  // namespace

Clock::time_point hand_back_time(const Call& call) { return visit_of(call).start + 45s; }

Task<> review_abandoned(GenieLook& look) {
  const Clock::time_point deadline = Clock::now() + 5s;
  const auto conversations = co_await look.store.unreviewed(look.conversation.principal, wall_seconds() - 1min, 5);
  for (const Conversation& conversation : conversations) {
    if (conversation.id == look.conversation.id || Clock::now() >= deadline) continue;
    std::vector<Turn> turns = co_await look.store.turns(conversation);
    if (turns.empty() || turns.back().state != TurnState::running) continue;
    Turn& turn = turns.back();
    const auto reply = co_await wait_for(look.call, look.services->reply(turn.message, deadline, look.errand));
    if (!reply || (reply->status == GenieStatus::running && !is_overdue(turn))) continue;
    note_queries(turn, *reply);
    const auto review = co_await review_turn(look, turn, "", false, Recording::each_query);
    if (review) co_await look.store.mark_reviewed(conversation, turn);
  }
}

Task<> abandon(GenieLook& look, Turn& turn, TurnState state) {
  turn = {turn.number, turn.asked_at, turn.question, state, turn.message, turn.knows_from};
  co_await look.store.save(look.conversation, turn);
}

bool is_forgotten(const Failure& failure) { return describe(failure) == forgotten; }

Task<Outcome<GenieAnswer>> settle(GenieLook& look, Turn& turn, bool is_tainted, ResultCap cap) {
  const auto awaited = co_await await_reply(look, turn);
  if (!awaited) co_return std::unexpected(awaited.error());
  if (!*awaited) co_return GenieAnswer{.status = "running"};
  const GenieReply& reply = **awaited;

  const auto review = co_await review_turn(look, turn, prose_of(reply), is_tainted, Recording::each_query);
  if (!review) co_return std::unexpected(review.error());
  look.tables.insert(review->tables.begin(), review->tables.end());
  if (review->allows == TurnState::withheld) {
    co_await abandon(look, turn, TurnState::withheld);
    // The policy's own words would name what Genie read.
    co_return std::unexpected(policy::Refusal{
        review->rule,
        "Genie's answer is withheld: it drew on something that is closed to you, or that Sluice cannot check.",
        "Ask about other data."});
  }
  if (const auto failure = failure_in(reply)) {
    co_await abandon(look, turn, TurnState::failed);
    co_return std::unexpected(*failure);
  }

  const bool is_whole = review->allows == TurnState::whole;
  GenieAnswer answer{.query = review->query};
  if (answer.query) {
    const bool has_genie_rows = is_whole && reply.status == GenieStatus::completed && turn.handle.empty();
    const Outcome<bool> has_rows = co_await add_rows(look, turn, has_genie_rows, cap, answer);
    if (has_rows && !*has_rows) co_return GenieAnswer{.status = "running"};
    if (!has_rows) {
      const auto* fault = std::get_if<Fault>(&has_rows.error());
      // Genie may have given up on a query that fails, and say so in its text.
      if (is_whole && fault != nullptr && fault->kind == FaultKind::statement) {
        answer.notes.push_back("Genie's SQL gives no rows: " + fault->message);
      } else {
        if (!look.call.stop.stop_requested()) co_await abandon(look, turn, TurnState::failed);
        co_return std::unexpected(has_rows.error());
      }
    }
  }
  if (is_whole) {
    if (answer.rows && answer.is_charged) answer.notes.emplace_back(fresh_rows_note);
    if (!answer.query && reply.text.empty()) answer.notes.emplace_back("Genie gave neither a text nor a query.");
    answer.text = turn.text = reply.text;
    answer.suggestions = turn.suggestions = reply.suggestions;
  } else {
    answer.notes.emplace_back(rerun_note);
    turn.queries = review->printed;
  }
  turn.state = review->allows;
  turn.terms = review->terms;
  turn.handle.clear();
  co_await look.store.save(look.conversation, turn, answer.rows ? &*answer.rows : nullptr);
  co_return answer;
}

}  // namespace sluice::proxy
