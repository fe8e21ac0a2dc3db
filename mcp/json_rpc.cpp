#include "mcp/json_rpc.h"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "proxy/result_set.h"

namespace sluice::mcp {
namespace {

namespace json = boost::json;

constexpr std::size_t max_depth = 64;

std::unexpected<RpcError> invalid(const std::string& cause) {
  return std::unexpected(RpcError{ErrorCode::invalid_request, "Invalid request: " + cause + '.'});
}

}  // namespace

std::expected<json::value, RpcError> parse_json(std::string_view text) {
  // Windows' shells put a byte order mark before what they pipe or save.
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  boost::system::error_code error;
  json::value value =
      json::parse(text, error, {}, {.max_depth = max_depth, .numbers = json::number_precision::precise});
  if (!error) return value;
  const std::string cause = error == json::error::too_deep
                                ? "nested deeper than " + std::to_string(max_depth) + " levels"
                                : "not valid JSON in UTF-8 (" + error.message() + ')';
  return std::unexpected(RpcError{ErrorCode::parse, "Parse error: " + cause + '.'});
}

std::optional<std::string> id_json(const json::value* value) {
  if (value == nullptr) return std::nullopt;
  if (value->is_int64()) return std::to_string(value->get_int64());
  if (value->is_string() || value->is_uint64()) return json::serialize(*value);
  return std::nullopt;
}

std::string reply_id(const json::value& value) {
  return id_json(value.is_object() ? value.get_object().if_contains("id") : nullptr).value_or("null");
}

std::expected<Message, RpcError> read_message(json::value value) {
  json::object* object = value.if_object();
  if (object == nullptr) return invalid("a message is a JSON object");
  if (string_at(*object, "jsonrpc") != "2.0") return invalid("`jsonrpc` must be \"2.0\"");
  if (!object->contains("method") && (object->contains("result") || object->contains("error"))) {
    return Message{.kind = Message::Kind::response};
  }
  const auto method = string_at(*object, "method");
  if (!method) return invalid("`method` must be a string");
  const json::value* id = object->if_contains("id");
  if (id != nullptr && !id_json(id)) return invalid("`id` must be a string or an integer");

  Message message{.kind = id != nullptr ? Message::Kind::request : Message::Kind::notification,
                  .method = std::string(*method)};
  if (json::value* params = object->if_contains("params"); params != nullptr && !params->is_null()) {
    if (!params->is_object()) return invalid("`params` must be an object");
    message.params = std::move(params->get_object());
  }
  return message;
}

std::string error_reply(std::string_view id, const RpcError& error) {
  std::string out = R"({"jsonrpc":"2.0","id":)" + std::string(id) + R"(,"error":{"code":)" +
                    std::to_string(static_cast<int>(error.code)) + R"(,"message":)";
  proxy::append_json_string(out, error.message);
  if (!error.data_json.empty()) out += R"(,"data":)" + error.data_json;
  return out + "}}";
}

std::optional<std::string_view> string_at(const json::object& object, std::string_view key) {
  const json::value* value = object.if_contains(key);
  if (value == nullptr || !value->is_string()) return std::nullopt;
  return value->get_string();
}

const json::object* object_at(const json::object& object, std::string_view key) {
  const json::value* value = object.if_contains(key);
  return value != nullptr ? value->if_object() : nullptr;
}

}  // namespace sluice::mcp
