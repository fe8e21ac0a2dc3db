// Opening, finding and reading conversations. None of this spends a question.
#include <boost/json/serialize.hpp>
#include <ranges>

#include "proxy/gateway/services/genie_look.h"
#include "proxy/genie/answer.h"
#include "proxy/plain_text.h"
#include "proxy/tools/gated.h"

namespace sluice::proxy {
namespace {

constexpr std::size_t brief_bytes = 200;
constexpr std::size_t most_listed = 200;
// What a reply needs around its turns or conversations.
constexpr std::size_t frame_bytes = 200;

std::string in_brief(std::string_view text) {
  return text.size() <= brief_bytes ? std::string(text) : std::string(first_bytes(text, brief_bytes)) + "…";
}

// All but the rows.
GenieAnswer as_of_today(const Turn& turn, const Review& review) {
  switch (review.allows) {
    case TurnState::asking:
    case TurnState::running:
      return {.status = "running", .notes = {"Ask the same question in this conversation to collect the answer."}};
    case TurnState::whole: return {.text = turn.text, .query = review.query, .suggestions = turn.suggestions};
    case TurnState::rerun:
      return {.query = review.query,
              .notes = {"Genie's own text is withheld, since it may hold more than you may see."}};
    case TurnState::withheld: return {.status = "withheld"};
    case TurnState::failed: break;
  }
  return {.status = "failed"};
}

class HistoryWriter {
 public:
  HistoryWriter(GenieLook& look, ResultCap cap) : look_(look), left_(cap), reserve_(cap.bytes / 4) {}

  // Takes the turns from the latest back. False once there is no room.
  Task<bool> add(const Turn& turn, const Review& review) {
    if (has_room_for_whole_) has_room_for_whole_ = co_await add_whole(turn, review);
    if (!has_room_for_whole_) {
      const GenieAnswer whole = as_of_today(turn, review);
      boost::json::object head = head_of(turn, in_brief(turn.question));
      head["brief"] = true;
      if (!keep(GenieAnswer{.status = whole.status, .text = in_brief(whole.text)}.to_json(std::move(head)), 0))
        co_return false;
    }
    if (review.query) look_.tables.insert(review.tables.begin(), review.tables.end());
    co_return true;
  }

  std::vector<std::string> entries;
  Look::Amount amount;

 private:
  static boost::json::object head_of(const Turn& turn, const std::string& question) {
    return {{"number", turn.number}, {"asked_at", time_text(turn.asked_at)}, {"question", question}};
  }

  Task<bool> add_whole(const Turn& turn, const Review& review) {
    GenieAnswer answer = as_of_today(turn, review);
    const bool may_have_rows = answer.query && review.terms == turn.terms;
    if (answer.query && !may_have_rows)
      answer.notes.emplace_back("Your access has changed since. Ask again for the rows.");
    // Older turns keep some room, and no one turn's rows crowd out the rest.
    const std::size_t reserve = turn.number == 1 ? 0 : reserve_;
    if (may_have_rows && left_.bytes > reserve) {
      answer.rows = co_await look_.store.rows(look_.conversation, turn, {left_.rows, (left_.bytes - reserve) / 3});
    }
    const std::size_t rows = answer.rows ? answer.rows->row_count() : 0;
    if (!keep(std::move(answer).to_json(head_of(turn, turn.question)), entries.empty() ? 0 : reserve)) co_return false;
    left_.rows -= rows;
    amount.rows += rows;
    co_return true;
  }

  bool keep(std::string entry, std::size_t reserve) {
    if (entry.size() + 1 + reserve > left_.bytes) return false;
    left_.bytes -= entry.size() + 1;
    amount.bytes += entry.size() + 1;
    entries.push_back(std::move(entry));
    return true;
  }

  GenieLook& look_;
  ResultCap left_;
  const std::size_t reserve_;
  bool has_room_for_whole_ = true;
};

std::size_t room_within(std::size_t budget, ResultCap cap) {
  return std::min<std::uint64_t>(budget - std::min(budget, frame_bytes), cap.bytes);
}

}  // namespace

Task<Outcome<std::string>> open_conversation(Gateway& gateway, const Call& call, std::string space) {
  GenieLook look(gateway, call);
  const auto started = co_await look.start(std::move(space));
  if (!started) co_return std::unexpected(started.error());
  const Outcome<> ended = co_await look.end(Look::Amount());
  const boost::json::object opened{{"conversation_id", look.conversation.id},
                                   {"space", look.open_spaces().at(look.conversation.space_id)}};
  co_return ended.transform([&] { return boost::json::serialize(opened); });
}

Task<Outcome<std::string>> list_conversations(Gateway& gateway, const Call& call, std::string search,
                                              std::size_t budget) {
  GenieLook look(gateway, call);
  const auto cap = co_await look.begin();
  if (!cap) co_return std::unexpected(cap.error());
  const auto spaces = look.open_spaces();
  const auto space_ids = std::ranges::to<std::vector<std::string>>(std::views::keys(spaces));
  const auto found =
      co_await wait_for(call, look.store.list(call.access->principal(), space_ids, search, most_listed + 1));

  boost::json::array listed;
  Look::Amount amount;
  for (const Conversation& conversation : found | std::views::take(most_listed)) {
    boost::json::object entry{{"conversation_id", conversation.id},
                              {"space", spaces.at(conversation.space_id)},
                              {"first_question", in_brief(conversation.first_question)},
                              {"turns", conversation.turns},
                              {"created_at", time_text(conversation.created_at)},
                              {"last_asked_at", time_text(conversation.used_at)}};
    const std::size_t bytes = boost::json::serialize(entry).size() + 1;
    if (amount.bytes + bytes > room_within(budget, *cap)) break;
    amount.bytes += bytes;
    listed.push_back(std::move(entry));
  }
  amount.truncated = listed.size() < found.size();
  const Outcome<> ended = co_await look.end(amount);
  const boost::json::object listing{{"conversations", listed}, {"truncated", amount.truncated}};
  co_return ended.transform([&] { return boost::json::serialize(listing); });
}

Task<Outcome<std::string>> conversation_history(Gateway& gateway, const Call& call, std::string conversation_id,
                                                std::size_t budget) {
  GenieLook look(gateway, call);
  const auto cap = co_await look.resume("", std::move(conversation_id));
  if (!cap) co_return std::unexpected(cap.error());
  const auto past = co_await look.recall();
  if (!past) co_return co_await look.fail(past.error());

  HistoryWriter writer(look, {cap->rows, room_within(budget, *cap)});
  std::size_t omitted = past->turns.size();
  while (omitted > 0) {
    if (!co_await writer.add(past->turns[omitted - 1], past->reviews[omitted - 1])) break;
    --omitted;
  }
  writer.amount.truncated = omitted > 0;
  const Outcome<> ended = co_await look.end(writer.amount);
  if (!ended) co_return std::unexpected(ended.error());

  std::string history =
      boost::json::serialize(boost::json::object{{"conversation_id", look.conversation.id},
                                                 {"space", look.open_spaces().at(look.conversation.space_id)},
                                                 {"omitted_turns", omitted}});
  history.replace(history.size() - 1, 1, R"(,"turns":[)");
  for (const std::string& entry : std::views::reverse(writer.entries))
    history.append(history.ends_with('[') ? "" : ",").append(entry);
  co_return history + "]}";
}

}  // namespace sluice::proxy
