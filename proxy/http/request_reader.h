// Reads HTTP/1.1 requests from bytes, one after another. It does no I/O, and is the only user of Beast.
#pragma once

#include <expected>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "proxy/http/exchange.h"
#include "proxy/http/server_settings.h"

namespace sluice::proxy::http {

class RequestReader {
 public:
  RequestReader();
  ~RequestReader();

  // Forgets the last request.
  void start(const ConnectionLimits& limits);
  // Each removes what it can use from `bytes`, and is true once its part is whole. The error is the reply to send.
  std::expected<bool, Response> read_head(std::string& bytes);
  std::expected<bool, Response> read_body(std::string& bytes);

  std::string_view method() const;
  std::string_view path() const;
  std::string_view query() const;
  std::optional<std::string_view> header(std::string_view name) const;
  bool is_http_1_1() const;
  bool expects_continue() const;
  // Whether the request was read to its end, and its client wants to send another.
  bool allows_another() const;
  std::string take_body();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::string_view reason_phrase(int status);

}  // namespace sluice::proxy::http
