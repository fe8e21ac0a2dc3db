// One request and its reply, as a handler sees them. A handler never sees the socket.
#pragma once

#include <expected>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "proxy/task.h"

namespace sluice::proxy::http {

struct Response {
  int status = 200;
  std::string body;
  std::string_view content_type = "application/json";
};
// {"error": code, "error_description": sentence}, the shape that OAuth clients show to their users.
Response error_response(int status, std::string_view code, std::string_view sentence);

// Use it only on the executor that the handler was started on, and only until the handler returns.
class Exchange {
 public:
  virtual ~Exchange() = default;

  virtual std::string_view method() const = 0;
  virtual std::string_view path() const = 0;
  virtual std::string_view query() const = 0;  // What follows the `?`. Neither is decoded.
  // The last, if there are several.
  virtual std::optional<std::string_view> header(std::string_view name) const = 0;
  virtual const std::string& address() const = 0;
  // Those of the client's certificate, if the current authority vouches for it.
  virtual std::span<const std::string> certificate_names() = 0;
  // Stopped when the client goes away, or the server will wait no longer.
  virtual std::stop_token stop() const = 0;

  // The body is read only when asked for, so that a stranger cannot make the server hold one.
  virtual Task<std::expected<std::string, Response>> read_body() = 0;
  // Lets the connection stay open after this reply, unless the principal already holds half of all that are allowed.
  virtual void keep_open_for(const std::string& principal) = 0;

  virtual void add_header(std::string_view name, std::string_view value) = 0;
  virtual bool can_stream() const = 0;
  // Sends part of the body now, with status 200. The body of the handler's Response is then the last part.
  virtual void stream(std::string_view content_type, std::string_view part) = 0;
};

using Handler = std::function<Task<Response>(Exchange&)>;

}  // namespace sluice::proxy::http
