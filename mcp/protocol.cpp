#include "mcp/protocol.h"

#include <boost/asio/this_coro.hpp>

#include "mcp/replies.h"
#include "proxy/caller_text.h"

namespace sluice::mcp {
namespace {

namespace json = boost::json;
using proxy::clip;
using proxy::Task;

constexpr std::size_t max_batch = 100;

Reply malformed(std::string_view id, const RpcError& error) { return {error_reply(id, error), 400}; }
Reply nothing() { return {.http_status = 202}; }
Reply invalid_params(std::string_view id, std::string message, std::string data_json = {}) {
  return {error_reply(id, {ErrorCode::invalid_params, std::move(message), std::move(data_json)})};
}

Reply no_such_resource(std::string_view id, const Message& request) {
  std::string data = R"({"uri":)";
  proxy::append_json_string(data, string_at(request.params, "uri").value_or(""));
  return invalid_params(id, "Resource not found.", data + '}');
}

void take_client_name(const json::object* info, proxy::Call& call) {
  const auto name = info != nullptr ? string_at(*info, "name") : std::nullopt;
  if (!name) return;
  const auto version = string_at(*info, "version");
  call.client = clip(version ? clip(*name) + '/' + clip(*version) : *name);
}

void take_meta(const json::object& meta, proxy::Call& call) {
  take_client_name(object_at(meta, "io.modelcontextprotocol/clientInfo"), call);
  if (const auto parent = string_at(meta, "traceparent")) call.trace_id = proxy::trace_id_of(*parent);
}

}  // namespace

Task<Reply> Protocol::answer(std::string text, Channel& channel) {
  auto parsed = parse_json(text);
  if (!parsed) co_return malformed("null", parsed.error());
  if (parsed->is_array()) co_return co_await answer_batch(std::move(parsed->get_array()), channel);
  co_return co_await answer_one(*std::move(parsed), channel);
}

Task<Reply> Protocol::answer_batch(json::array messages, Channel& channel) {
  if (!allows_batches(channel.revision)) {
    co_return malformed("null", {ErrorCode::invalid_request, "This revision has no batches; send one message."});
  }
  if (messages.empty() || messages.size() > max_batch) {
    co_return malformed("null",
                        {ErrorCode::invalid_request, "A batch holds 1 to " + std::to_string(max_batch) + " messages."});
  }
  std::string replies;
  for (json::value& message : messages) {
    const Reply reply = co_await answer_one(std::move(message), channel);
    if (!reply.json.empty()) replies.append(replies.empty() ? "[" : ",").append(reply.json);
  }
  if (replies.empty()) co_return nothing();
  co_return Reply{std::move(replies) + ']'};
}

Task<Reply> Protocol::answer_one(json::value value, Channel& channel) {
  const std::string id = reply_id(value);
  auto message = read_message(std::move(value));
  if (!message) co_return malformed(id, message.error());
  if (message->kind != Message::Kind::request) {
    const auto target = id_json(message->params.if_contains("requestId"));
    if (target && message->method == "notifications/cancelled") running_.cancel(channel.scope + *target);
    co_return nothing();
  }
  const auto era = era_of(*message, channel.http ? &*channel.http : nullptr);
  if (!era) co_return malformed(id, era.error());
  if (message->method == "tools/call") co_return co_await call_tool(id, *message, *era, channel);
  if (message->method.ends_with("/list") && !string_at(message->params, "cursor").value_or("").empty()) {
    co_return invalid_params(id, "Unknown cursor; every list has one page.");
  }
  if (message->method == "tools/list") {
    const std::string tools = co_await tools_.list(channel.caller);
    co_return Reply{list_reply(id, *era, R"("tools":)" + tools)};
  }
  co_return answer_at_once(id, *message, *era, channel);
}

Reply Protocol::answer_at_once(const std::string& id, const Message& request, Era era, Channel& channel) const {
  const std::string& method = request.method;
  if (method == "initialize" && era == Era::handshake) {
    channel.revision = negotiate(string_at(request.params, "protocolVersion").value_or(""));
    take_client_name(object_at(request.params, "clientInfo"), channel.caller);
    return {initialize_reply(id, channel.revision)};
  }
  if ((method == "ping" || method == "logging/setLevel") && era == Era::handshake) return {result_reply(id, era, "")};
  if (method == "server/discover") return {discover_reply(id)};
  if (method == "prompts/list") return {list_reply(id, era, R"("prompts":[])")};
  if (method == "resources/list") return {list_reply(id, era, R"("resources":[])")};
  if (method == "resources/templates/list") return {list_reply(id, era, R"("resourceTemplates":[])")};
  if (method == "completion/complete") return {result_reply(id, era, R"("completion":{"values":[]})")};
  if (method == "prompts/get") return invalid_params(id, "Prompt not found.");
  if (method == "resources/read") return no_such_resource(id, request);
  // To a client of the older era, 404 would mean that its session has ended.
  return {error_reply(id, {ErrorCode::method_not_found, "Method not found: " + clip(method)}),
          era == Era::per_request ? 404 : 200};
}

Task<Reply> Protocol::call_tool(const std::string& id, Message& request, Era era, const Channel& channel) {
  const auto name = string_at(request.params, "name");
  if (!name || name->empty()) co_return invalid_params(id, "`name` must be the name of a tool.");
  json::object arguments;
  if (json::value* given = request.params.if_contains("arguments"); given != nullptr && !given->is_null()) {
    if (!given->is_object()) co_return invalid_params(id, "`arguments` must be an object.");
    arguments = std::move(given->get_object());
  }

  std::stop_source stop;
  const std::stop_callback on_hang_up(channel.caller.stop, [&stop] { stop.request_stop(); });
  const RunningCalls::Entry entry(running_, channel.scope + id, stop);
  proxy::Call call = channel.caller;
  call.tool = clip(*name);
  call.stop = stop.get_token();

  std::optional<Progress> progress;
  if (const json::object* meta = object_at(request.params, "_meta")) {
    take_meta(*meta, call);
    if (auto token = id_json(meta->if_contains("progressToken")); token && channel.notify) {
      const auto executor = co_await boost::asio::this_coro::executor;
      progress.emplace(executor, *std::move(token), channel.notify, call.stop);
      call.progress = [&progress](std::string_view message) { progress->report(message); };
    }
  }

  const auto outcome = co_await tools_.call(call, std::move(arguments));
  // A cancelled request gets no reply, except that HTTP must end it with something.
  if (stop.stop_requested() && !channel.http) co_return nothing();
  if (!tools_.has(call)) co_return invalid_params(id, "Unknown tool: " + call.tool);
  co_return Reply{tool_reply(id, era, outcome)};
}

}  // namespace sluice::mcp
