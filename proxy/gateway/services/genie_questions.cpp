// Asking Genie. A conversation has one open question at a time, and Genie gets the next only when the last is judged.
#include <boost/algorithm/string/trim.hpp>

#include "proxy/gateway/services/genie_answers.h"
#include "proxy/genie/queue.h"
#include "proxy/genie/wording.h"
#include "proxy/tools/gated.h"

namespace sluice::proxy {

struct GenieState {
  QuestionQueue queue;
};

namespace {

using namespace std::chrono_literals;

constexpr std::size_t longest_question = 20'000;
constexpr std::size_t most_turns = 1'000;
// A question that is on its way for longer belongs to a process that has died.
constexpr auto longest_sending = 90s;
constexpr auto longest_queueing = 10min;

QuestionQueue& queue_of(Gateway::Parts& parts) {
  std::call_once(parts.genie_started, [&] { parts.genie = std::make_shared<GenieState>(); });
  return parts.genie->queue;
}

class Inquiry {
 public:
  Inquiry(GenieLook& look, std::string question, ResultCap cap)
      : look_(look), question_(std::move(question)), cap_(cap) {}

  // Each round looks at the conversation afresh, since other calls and processes may be adding to it.
  Task<Outcome<GenieAnswer>> pursue() {
    while (!look_.call.stop.stop_requested()) {
      auto past = co_await look_.recall();
      if (!past) co_return std::unexpected(past.error());
      Round round = !past->turns.empty() && past->turns.back().is_pending() ? follow(*past) : ask(*past);
      auto end = co_await std::move(round);
      if (look_.call.stop.stop_requested()) break;
      if (end) co_return *std::move(end);
      if (Clock::now() >= hand_back_time(look_.call)) co_return hand_back_unasked();
    }
    co_return std::unexpected(Fault{FaultKind::cancelled, "The call was cancelled."});
  }

  std::string_view restart_note;  // Set if Genie had to start afresh.

 private:
  // Absent if another round is needed.
  using Round = Task<std::optional<Outcome<GenieAnswer>>>;

  Outcome<GenieAnswer> hand_back_unasked() {
    if (Clock::now() > arrival_ + longest_queueing) {
      return std::unexpected(policy::Refusal{policy::Rule::rate, "Genie has not taken the question within 10 minutes.",
                                             "Try again later."});
    }
    queue_.keep_place(look_.conversation.id, arrival_, Clock::now());
    return GenieAnswer{.status = "running"};
  }

  Task<Outcome<GenieAnswer>> collect(Turn& turn, bool is_tainted) {
    auto answer = co_await settle(look_, turn, is_tainted, cap_);
    auto* fault = answer ? nullptr : std::get_if<Fault>(&answer.error());
    if (fault != nullptr && turn.is_pending()) fault->message += " Call again with the same question to go on waiting.";
    co_return answer;
  }

  Round follow(Past& past) {
    Turn& turn = past.turns.back();
    if (turn.state == TurnState::asking) {
      if (wall_seconds() > turn.asked_at + longest_sending) co_await abandon(look_, turn, TurnState::failed);
      co_await wait_for(look_.call, sleep_for(250ms, look_.call.stop));
      co_return std::nullopt;
    }
    auto answer = co_await collect(turn, past.taints(turn));
    const bool is_lost = !answer && is_forgotten(answer.error());
    if (turn.is_pending() || (turn.question == question_ && !is_lost)) co_return answer;
    // The answer to an earlier question stays in the history.
    look_.tables.clear();
    is_lost_ = is_lost;
    co_return std::nullopt;
  }

  // The next turn, and what to send for it.
  std::pair<Turn, std::string> compose(const Past& past) {
    const std::uint64_t number = past.turns.empty() ? 1 : past.turns.back().number + 1;
    Turn turn{.number = number, .question = question_, .message = {look_.conversation.space_id}, .knows_from = number};
    if (past.turns.empty()) return {turn, question_};

    const Turn& last = past.turns.back();
    if (!is_lost_ && past.reviews.back().allows == TurnState::whole) {
      turn.message = last.message;
      turn.knows_from = last.knows_from;
      return {turn, question_};
    }
    std::vector<const Turn*> carried;
    for (const Turn& earlier : past.turns) {
      if (!earlier.is_answered() || past.taints(earlier)) continue;
      carried.push_back(&earlier);
      turn.knows_from = std::min(turn.knows_from, earlier.knows_from);
    }
    restart_note = is_lost_
                       ? "Genie had lost this conversation, so Sluice opened a new one and carried the recent "
                         "context over. The conversation_id stays the same."
                       : "Genie was not left to build on an earlier answer, so Sluice opened a new conversation and "
                         "carried over what you may see of the recent context. The conversation_id stays the same.";
    return {turn, with_context(carried, question_)};
  }

  Round ask(const Past& past) {
    const Call& call = look_.call;
    if (past.turns.size() >= most_turns) {
      co_return std::unexpected(policy::Refusal{policy::Rule::too_large,
                                                "This conversation has reached 1000 questions.", "Start a new one."});
    }
    if (call.progress) call.progress("Waiting for Genie to take the question");
    if (!co_await wait_for(call,
                           queue_.wait_for_turn(arrival_, look_.settings.questions, hand_back_time(call), call.stop))) {
      co_return std::nullopt;
    }
    auto [turn, text] = compose(past);
    turn.asked_at = wall_seconds();
    turn.audit_id = look_.id;
    if (!co_await look_.store.claim(look_.conversation, turn)) co_return std::nullopt;

    const auto message = co_await wait_for(call, look_.services->ask(turn.message, text, look_.errand));
    if (!message) co_return co_await take_back(turn, message.error());
    queue_.note_accepted();
    turn.message = *message;
    turn.state = TurnState::running;
    co_await look_.store.save(look_.conversation, turn);
    co_return co_await collect(turn, false);
  }

  Round take_back(Turn& turn, const Unasked& unasked) {
    using enum Unasked::Cause;
    restart_note = {};
    // If Genie may have it, nobody knows what it went on to read, so its conversation must end here.
    Task<> undo = unasked.cause == unknown ? abandon(look_, turn, TurnState::failed)
                                           : look_.store.release(look_.conversation, turn);
    co_await std::move(undo);
    if (unasked.cause == throttled) {
      queue_.note_throttled(unasked.retry_after);
    } else if (unasked.cause == conversation_lost) {
      is_lost_ = true;
    } else {
      co_return std::unexpected(unasked.failure);
    }
    co_return std::nullopt;
  }

  GenieLook& look_;
  const std::string question_;
  const ResultCap cap_;
  QuestionQueue& queue_ = queue_of(look_.gateway.parts());
  const Clock::time_point arrival_ = queue_.take_place(look_.conversation.id, visit_of(look_.call).start);
  bool is_lost_ = false;
};

Failure with_conversation_id(Failure failure, const Conversation& conversation) {
  auto* refusal = std::get_if<policy::Refusal>(&failure);
  std::string& text = refusal != nullptr ? refusal->hint : std::get<Fault>(failure).message;
  text += " The conversation_id is " + conversation.id + '.';
  return failure;
}

Task<Outcome<>> release_answer(GenieLook& look, GenieAnswer& answer, ResultCap cap) {
  if (!answer.rows || answer.is_charged) {
    const std::uint64_t spent = answer.rows ? answer.rows->byte_count() : 0;
    answer.cut_prose_to(cap.bytes - std::min(spent, cap.bytes));
    co_return co_await look.end({.bytes = answer.prose_bytes()});
  }
  answer.cut_prose_to(cap.bytes - std::min<std::uint64_t>(answer.rows->byte_count(), cap.bytes / 2));
  const Outcome<> ended = co_await look.end(*answer.rows, answer.prose_bytes());
  if (!ended) co_return ended;
  for (const std::string& table : look.tables) {
    look.gateway.parts().metrics.count_table_read(look.call.access->principal(), table);
  }
  co_return ended;
}

}  // namespace

Task<Outcome<std::string>> ask_genie(Gateway& gateway, const Call& call, std::string space, std::string conversation_id,
                                     std::string question) {
  boost::trim(question);
  if (question.empty()) co_return std::unexpected(Fault{FaultKind::statement, "The argument `question` is empty."});
  if (question.size() > longest_question) {
    co_return std::unexpected(policy::Refusal{
        policy::Rule::too_large, "A question may have at most " + std::to_string(longest_question) + " bytes."});
  }
  GenieLook look(gateway, call);
  auto opening = conversation_id.empty() && !space.empty() ? look.start(space) : look.resume(space, conversation_id);
  const auto cap = co_await std::move(opening);
  if (!cap) co_return std::unexpected(cap.error());

  co_await review_abandoned(look);
  Inquiry inquiry(look, std::move(question), *cap);
  auto answer = co_await inquiry.pursue();
  if (!answer) co_return co_await look.fail(with_conversation_id(answer.error(), look.conversation));
  if (!inquiry.restart_note.empty()) answer->notes.emplace_back(inquiry.restart_note);
  if (answer->status == "running") {
    answer->notes.emplace_back(
        "Genie has not answered yet. Call this tool again with the same question and this "
        "conversation_id: that goes on waiting, and does not ask twice.");
  }
  const Outcome<> released = co_await release_answer(look, *answer, *cap);
  if (!released) co_return std::unexpected(released.error());
  co_return std::move(*answer).to_json({{"conversation_id", look.conversation.id}});
}

}  // namespace sluice::proxy
