// JSON-RPC 2.0 as MCP narrows it: an id is a string or an integer, and parameters are an object.
#pragma once

#include <boost/json/value.hpp>
#include <expected>
#include <optional>
#include <string>
#include <string_view>

namespace sluice::mcp {

enum class ErrorCode {
  parse = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal = -32603,
  header_mismatch = -32020,
  unsupported_version = -32022,
};

struct RpcError {
  ErrorCode code = ErrorCode::internal;
  std::string message;
  std::string data_json;
};

struct Message {
  enum class Kind { request, notification, response };

  Kind kind = Kind::request;
  std::string method;
  boost::json::object params;
};

std::expected<boost::json::value, RpcError> parse_json(std::string_view text);

// The JSON of a value that may serve as an id or a progress token.
std::optional<std::string> id_json(const boost::json::value* value);
// The JSON of the id that a reply to this value must carry, whether or not it is a valid message.
std::string reply_id(const boost::json::value& value);
std::expected<Message, RpcError> read_message(boost::json::value value);

std::string error_reply(std::string_view id, const RpcError& error);

// The member, if it is there and has that type.
std::optional<std::string_view> string_at(const boost::json::object& object, std::string_view key);
const boost::json::object* object_at(const boost::json::object& object, std::string_view key);

}  // namespace sluice::mcp
