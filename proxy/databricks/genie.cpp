// The Genie conversation API.
#include <algorithm>
#include <array>
#include <boost/json/serialize.hpp>

#include "proxy/databricks/dependencies.h"
#include "proxy/databricks/results.h"
#include "proxy/databricks/services.h"

namespace sluice::proxy::databricks {
namespace {

struct GenieStep {
  std::string_view name;
  GenieStatus status;
  std::string_view activity;
};
constexpr auto genie_steps = std::to_array<GenieStep>({
    {"COMPLETED", GenieStatus::completed},
    {"QUERY_RESULT_EXPIRED", GenieStatus::expired},
    {"FAILED", GenieStatus::failed},
    {"CANCELLED", GenieStatus::cancelled},
    {"FETCHING_METADATA", GenieStatus::running, "Genie is looking at its tables"},
    {"FILTERING_CONTEXT", GenieStatus::running, "Genie is looking at its tables"},
    {"ASKING_AI", GenieStatus::running, "Genie is writing its answer"},
    {"PENDING_WAREHOUSE", GenieStatus::running, "Genie is waiting for its warehouse"},
    {"EXECUTING_QUERY", GenieStatus::running, "Genie is running its query"},
});

const std::string space_subject = "this tool's Genie space";

std::string space_path(const std::string& id) { return "/api/2.0/genie/spaces/" + url_encoded(id); }
std::string messages_path(const GenieMessage& message) {
  return space_path(message.space_id) + "/conversations/" + url_encoded(message.conversation_id) + "/messages";
}
std::string message_path(const GenieMessage& message) {
  return messages_path(message) + '/' + url_encoded(message.message_id);
}

Unasked unasked(const ApiError& error, bool continues) {
  using enum Unasked::Cause;
  if (error.maybe_accepted) return {unknown, error.failure};
  if (error.status == 429 || error.status == 503) return {throttled, error.failure, error.retry_after};
  // How Genie answers for a conversation that it has dropped, or that another credential began, is not documented.
  const bool may_be_lost = error.status == 400 || error.status == 404 || error.code == "PERMISSION_DENIED";
  return {continues && may_be_lost ? conversation_lost : turned_down, lookup_failure(error, space_subject)};
}

GenieQuery genie_query_from(const json::value& attachment) {
  GenieQuery query{.sql = text(attachment, "/query/query"),
                   .attachment_id = text(attachment, "/attachment_id"),
                   .statement_id = text(attachment, "/query/statement_id"),
                   .is_truncated = field(attachment, "/query/query_result_metadata/is_truncated") == true};
  for (const json::value& given : items(attachment, "/query/parameters")) {
    policy::Parameter& parameter = query.parameters.emplace_back(text(given, "/keyword"));
    if (!field(given, "/value").is_null()) parameter.value = text(given, "/value");
    if (std::string type = text(given, "/sql_type"); !type.empty()) parameter.type = std::move(type);
  }
  return query;
}

GenieReply genie_reply_from(const json::value& message) {
  GenieReply reply{.activity = "Genie is working", .error_type = text(message, "/error/type")};
  if (reply.error_type.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") != std::string::npos) reply.error_type.clear();
  // The service has running statuses that its documents lack.
  const std::string status = text(message, "/status");
  if (const auto* step = std::ranges::find(genie_steps, status, &GenieStep::name); step != genie_steps.end()) {
    reply.status = step->status;
    reply.activity = step->activity;
  }

  std::vector<std::string> paragraphs;
  std::size_t before_first_query = 0;
  std::string description;
  for (const json::value& attachment : items(message, "/attachments")) {
    if (field(attachment, "/query").is_object()) {
      GenieQuery query = genie_query_from(attachment);
      // Until it runs, a query may still be being written.
      const bool has_run = !query.sql.empty() && (status == "EXECUTING_QUERY" || !query.statement_id.empty());
      if (reply.status == GenieStatus::running && !has_run) continue;
      if (reply.queries.empty()) before_first_query = paragraphs.size();
      // What stands between two queries is about an attempt that Genie gave up.
      paragraphs.resize(before_first_query);
      reply.queries.push_back(std::move(query));
      description = text(attachment, "/query/description");
    }
    if (std::string content = text(attachment, "/text/content"); !content.empty()) paragraphs.push_back(content);
    for (const json::value& question : items(attachment, "/suggested_questions/questions")) {
      reply.suggestions.push_back(text(question, ""));
    }
  }
  // A query that ran and is not shown cannot be judged, so it counts as one that does not parse.
  if (reply.queries.empty() && reply.status == GenieStatus::completed) {
    if (std::string id = text(message, "/query_result/statement_id"); !id.empty())
      reply.queries.push_back({.statement_id = id});
  }
  for (const std::string& paragraph : paragraphs) reply.text += (reply.text.empty() ? "" : "\n\n") + paragraph;
  if (reply.text.empty()) reply.text = description;
  return reply;
}

}  // namespace

Task<Outcome<Services::SpaceTables>> Services::space_tables(const std::string& space_id, const Errand& errand) {
  const Persistence persistence{.stop = errand.stop};
  ApiResult space = co_await api_.get(space_path(space_id) + "?include_serialized_space=true", persistence);
  if (!space && space.error().status / 100 == 4) space = co_await api_.get(space_path(space_id), persistence);
  if (!space) co_return std::unexpected(lookup_failure(space.error(), space_subject));

  const json::value definition = parse_json(text(*space, "/serialized_space"));
  if (!definition.is_object()) co_return std::nullopt;
  std::vector<policy::ObjectName> tables;
  for (const std::string_view kind : {"/data_sources/tables", "/data_sources/metric_views"}) {
    for (const json::value& source : items(definition, kind)) {
      if (const auto name = object_named(text(source, "/identifier"))) tables.push_back(*name);
    }
  }
  co_return tables;
}

Task<std::expected<GenieMessage, Unasked>> Services::ask(const GenieMessage& after, const std::string& question,
                                                         const Errand& errand) {
  const bool continues = !after.conversation_id.empty();
  const std::string target = continues ? messages_path(after) : space_path(after.space_id) + "/start-conversation";
  const std::string body = json::serialize(json::object{{"content", question}});
  // The caller waits out throttling, in its queue.
  const Persistence once{.stop = errand.stop, .at_most_once = true, .waits_out_throttling = false};
  const ApiResult reply = co_await api_.post(target, body, once);
  if (!reply) co_return std::unexpected(unasked(reply.error(), continues));

  GenieMessage message{after.space_id, continues ? after.conversation_id : text(*reply, "/conversation_id"),
                       text(*reply, "/message_id")};
  if (message.message_id.empty()) message.message_id = text(*reply, "/id");
  if (!message.conversation_id.empty() && !message.message_id.empty()) co_return message;
  co_return std::unexpected(
      Unasked{.failure = Fault{FaultKind::warehouse, "Databricks' reply is malformed: it has no message id."}});
}

Task<Outcome<GenieReply>> Services::reply(const GenieMessage& message, Clock::time_point deadline,
                                          const Errand& errand) {
  const Persistence persistence{.stop = errand.stop, .deadline = deadline, .attempts = 6};
  const ApiResult found = co_await api_.get(message_path(message), persistence);
  if (found) co_return genie_reply_from(*found);
  if (is_missing(found.error()) || found.error().code == "PERMISSION_DENIED") {
    co_return GenieReply{.status = GenieStatus::lost};
  }
  co_return std::unexpected(found.error().failure);
}

Task<Execution> Services::reply_rows(const GenieMessage& message, const GenieQuery& query, ResultCap cap,
                                     const Errand& errand) {
  const Persistence persistence{.stop = errand.stop};
  const ApiResult found = co_await api_.get(
      message_path(message) + "/attachments/" + url_encoded(query.attachment_id) + "/query-result", persistence);
  if (!found) co_return Execution{.outcome = std::unexpected(found.error().failure)};

  const json::value& statement = field(*found, "/statement_response");
  const std::string id = text(statement, "/statement_id");
  const std::string state = text(statement, "/status/state");
  if (state == "PENDING" || state == "RUNNING") co_return Execution{id, StillRunning()};
  if (state != "SUCCEEDED") co_return Execution{id, std::unexpected(Fault{FaultKind::not_found, "Genie has no rows."})};
  auto rows = co_await read_result(api_, statement, ResultKind::rows, cap, errand.stop);
  if (rows && query.is_truncated) rows->mark_truncated();
  co_return Execution{id, std::move(rows)};
}

}  // namespace sluice::proxy::databricks
