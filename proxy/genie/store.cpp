#include "proxy/genie/store.h"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>
#include <boost/json/value_to.hpp>
#include <mutex>
#include <ranges>
#include <utility>

#include "proxy/file.h"
#include "proxy/genie/sqlite.h"
#include "proxy/own_thread.h"

namespace sluice::proxy {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;

constexpr std::string_view store_schema =
#include "conversations.sql.inc"
    ;
// No history has room for more.
constexpr std::size_t kept_row_bytes = 40'000;

std::string stored(std::chrono::sys_seconds time) { return std::to_string(time.time_since_epoch().count()); }
std::string stored(TurnState state) { return std::to_string(std::to_underlying(state)); }
std::chrono::sys_seconds stored_time(const std::string& text) {
  return std::chrono::sys_seconds(std::chrono::seconds(std::stoll(text)));
}

template <typename T>
T member(const json::value& object, std::string_view key) {
  const json::value* found = object.as_object().if_contains(key);
  return found != nullptr ? json::value_to<T>(*found) : T();
}

std::string reply_json(const Turn& turn) {
  json::array queries;
  for (const GenieQuery& query : turn.queries) {
    json::array parameters;
    for (const policy::Parameter& parameter : query.parameters) {
      json::object entry{{"name", parameter.name}, {"type", parameter.type}};
      if (parameter.value) entry["value"] = *parameter.value;
      parameters.push_back(std::move(entry));
    }
    queries.push_back({{"sql", query.sql}, {"parameters", parameters}, {"statement_id", query.statement_id}});
  }
  return json::serialize(json::object{{"conversation_id", turn.message.conversation_id},
                                      {"message_id", turn.message.message_id},
                                      {"audit_id", turn.audit_id},
                                      {"text", turn.text},
                                      {"suggestions", json::value_from(turn.suggestions)},
                                      {"queries", queries},
                                      {"terms", turn.terms},
                                      {"handle", turn.handle}});
}

void read_reply(const json::value& reply, Turn& turn) {
  turn.message.conversation_id = member<std::string>(reply, "conversation_id");
  turn.message.message_id = member<std::string>(reply, "message_id");
  turn.audit_id = member<std::string>(reply, "audit_id");
  turn.text = member<std::string>(reply, "text");
  turn.suggestions = member<std::vector<std::string>>(reply, "suggestions");
  turn.terms = member<std::string>(reply, "terms");
  turn.handle = member<std::string>(reply, "handle");
  for (const json::value& entry : member<json::array>(reply, "queries")) {
    GenieQuery query{.sql = member<std::string>(entry, "sql"),
                     .statement_id = member<std::string>(entry, "statement_id")};
    for (const json::value& parameter : member<json::array>(entry, "parameters")) {
      query.parameters.push_back({member<std::string>(parameter, "name"),
                                  member<std::optional<std::string>>(parameter, "value"),
                                  member<std::string>(parameter, "type")});
    }
    turn.queries.push_back(std::move(query));
  }
}

// Each cell is kept as the text of its JSON, so that 1.50 comes back as it was.
std::string result_json(const ResultSet& rows) {
  json::array columns;
  for (const ResultColumn& column : rows.columns()) columns.push_back({{"name", column.name}, {"type", column.type}});
  json::array kept;
  for (std::size_t bytes = 0; kept.size() < rows.row_count();) {
    json::array cells;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      bytes += cells.emplace_back(rows.cell_json(kept.size(), column)).get_string().size() + 1;
    }
    if (bytes > kept_row_bytes) break;
    kept.push_back(std::move(cells));
  }
  const bool is_cut = rows.truncated() || kept.size() < rows.row_count();
  return json::serialize(json::object{{"columns", columns}, {"rows", kept}, {"truncated", is_cut}});
}

ResultSet result_from(const json::value& result, ResultCap cap) {
  std::vector<ResultColumn> columns;
  for (const json::value& column : result.at("columns").as_array()) {
    columns.push_back({member<std::string>(column, "name"), member<std::string>(column, "type")});
  }
  ResultSet rows(std::move(columns), cap);
  for (const json::value& row : result.at("rows").as_array()) {
    for (const json::value& cell : row.as_array()) rows.add_json(cell.as_string());
    if (!rows.end_row()) break;
  }
  if (member<bool>(result, "truncated")) rows.mark_truncated();
  return rows;
}

Conversation conversation_from(const Sqlite::Row& row) {
  return {row[0], row[1], row[2], stored_time(row[3]), stored_time(row[4])};
}

}  // namespace

ConversationStore::ConversationStore(const fs::path& state_dir, std::chrono::milliseconds retention)
    : file_(state_dir / "conversations.db"), retention_(retention) {}

Task<> ConversationStore::add(const Conversation& conversation) const {
  Texts values{conversation.id, conversation.principal, conversation.space_id, stored(conversation.created_at)};
  co_await run("INSERT INTO conversations VALUES (?1, ?2, ?3, ?4, ?4)", std::move(values));
}

Task<std::optional<Conversation>> ConversationStore::find(const std::string& principal, const std::string& id) const {
  Texts values{principal, id};
  const auto found = co_await run(
      "SELECT id, principal, space_id, created_at, used_at FROM conversations WHERE principal = ? AND id = ?",
      std::move(values));
  if (found.empty()) co_return std::nullopt;
  co_return conversation_from(found.front());
}

Task<std::vector<Conversation>> ConversationStore::list(const std::string& principal,
                                                        const std::vector<std::string>& space_ids,
                                                        const std::string& search, std::size_t most) const {
  constexpr std::string_view sql = R"(
    SELECT id, principal, space_id, created_at, used_at,
      (SELECT question FROM turns WHERE conversation = id ORDER BY number LIMIT 1),
      (SELECT count(*) FROM turns WHERE conversation = id)
    FROM conversations
    WHERE principal = ?1 AND space_id IN (SELECT value FROM json_each(?2))
      AND (?3 = '' OR EXISTS (SELECT 1 FROM turns WHERE conversation = id AND instr(lower(question), lower(?3))))
    ORDER BY used_at DESC, rowid DESC LIMIT ?4)";
  Texts values{principal, json::serialize(json::value_from(space_ids)), search, std::to_string(most)};
  const auto found = co_await run(sql, std::move(values));
  std::vector<Conversation> conversations;
  for (const Texts& row : found) {
    Conversation& conversation = conversations.emplace_back(conversation_from(row));
    conversation.first_question = row[5];
    conversation.turns = std::stoull(row[6]);
  }
  co_return conversations;
}

Task<std::vector<Conversation>> ConversationStore::unreviewed(const std::string& principal,
                                                              std::chrono::sys_seconds asked_before,
                                                              std::size_t most) const {
  static_assert(std::to_underlying(TurnState::running) == 1, "The index `running_turns` serves only a literal state");
  // A turn with a handle was reviewed before its SQL was run again.
  constexpr std::string_view sql = R"(
    SELECT id, principal, space_id, created_at, used_at FROM turns CROSS JOIN conversations ON conversation = id
    WHERE state = 1 AND asked_at < ?2 AND principal = ?1 AND reply ->> 'handle' = '' AND reply ->> 'reviewed' IS NULL
    ORDER BY asked_at DESC LIMIT ?3)";
  Texts values{principal, stored(asked_before), std::to_string(most)};
  const auto found = co_await run(sql, std::move(values));
  co_return std::ranges::to<std::vector>(found | std::views::transform(conversation_from));
}

Task<> ConversationStore::mark_reviewed(const Conversation& conversation, const Turn& turn) const {
  Texts values{conversation.id, std::to_string(turn.number)};
  co_await run("UPDATE turns SET reply = json_set(reply, '$.reviewed', 1) WHERE conversation = ? AND number = ?",
               std::move(values));
}

Task<std::vector<Turn>> ConversationStore::turns(const Conversation& conversation) const {
  Texts values{conversation.id};
  const auto found = co_await run(
      "SELECT number, asked_at, question, state, knows_from, reply FROM turns WHERE conversation = ? ORDER BY number",
      std::move(values));
  std::vector<Turn> turns;
  for (const Texts& row : found) {
    turns.push_back({.number = std::stoull(row[0]),
                     .asked_at = stored_time(row[1]),
                     .question = row[2],
                     .state = static_cast<TurnState>(std::stoi(row[3])),
                     .message = {.space_id = conversation.space_id},
                     .knows_from = std::stoull(row[4])});
    read_reply(json::parse(row[5]), turns.back());
  }
  co_return turns;
}

Task<std::optional<ResultSet>> ConversationStore::rows(const Conversation& conversation, const Turn& turn,
                                                       ResultCap cap) const {
  Texts values{conversation.id, std::to_string(turn.number)};
  const auto found = co_await run("SELECT result FROM turns WHERE conversation = ? AND number = ? AND result != ''",
                                  std::move(values));
  if (found.empty()) co_return std::nullopt;
  co_return result_from(json::parse(found.front().front()), cap);
}

Task<bool> ConversationStore::claim(const Conversation& conversation, const Turn& turn) const {
  Texts use{conversation.id, stored(turn.asked_at)};
  co_await run("UPDATE conversations SET used_at = ?2 WHERE id = ?1", std::move(use));
  Texts values{conversation.id, std::to_string(turn.number),     stored(turn.asked_at),
               turn.question,   std::to_string(turn.knows_from), stored(turn.state)};
  const auto added = co_await run(
      "INSERT OR IGNORE INTO turns (conversation, number, asked_at, question, knows_from, state) "
      "VALUES (?, ?, ?, ?, ?, ?) RETURNING number",
      std::move(values));
  co_return !added.empty();
}

Task<> ConversationStore::release(const Conversation& conversation, const Turn& turn) const {
  Texts values{conversation.id, std::to_string(turn.number), stored(TurnState::asking)};
  co_await run("DELETE FROM turns WHERE conversation = ? AND number = ? AND state = ?", std::move(values));
}

Task<> ConversationStore::save(const Conversation& conversation, const Turn& turn, const ResultSet* rows) const {
  const TurnState replaces = turn.state == TurnState::withheld ? TurnState::failed : TurnState::running;
  Texts values{
      stored(turn.state),          reply_json(turn), rows != nullptr ? result_json(*rows) : "", conversation.id,
      std::to_string(turn.number), stored(replaces)};
  co_await run("UPDATE turns SET state = ?, reply = ?, result = ? WHERE conversation = ? AND number = ? AND state <= ?",
               std::move(values));
}

// Beside the seconds that Genie takes, a thread and a connection for each statement cost nothing.
Task<std::vector<ConversationStore::Texts>> ConversationStore::run(std::string_view sql, Texts values) const {
  std::function<std::vector<Texts>()> job = [&] {
    // Closing any descriptor of a file drops the locks that the process holds on it.
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    make_private_folder(file_.parent_path());
    // SQLite would make it readable by all. Its journal takes the mode of this file.
    fs::permissions(File(file_, O_RDWR | O_CREAT).path(), fs::perms::owner_read | fs::perms::owner_write);
    Sqlite database(file_);
    prepare(database);
    return database.run(sql, values);
  };
  co_return co_await on_own_thread(std::move(job));
}

void ConversationStore::prepare(Sqlite& database) const {
  database.run_script("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON");
  const std::string version = database.run("PRAGMA user_version").front().front();
  if (version == "0") {
    database.run_script("BEGIN IMMEDIATE;" + std::string(store_schema) + "COMMIT");
  } else if (version != "1") {
    database.fail("it has version " + version + " of the format, and this Sluice reads version 1");
  }
  const auto oldest = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now() - retention_);
  database.run("DELETE FROM conversations WHERE used_at < ?", {stored(oldest)});
}

}  // namespace sluice::proxy
