// Outgoing HTTP. Connections are kept alive, TLS is verified, redirects are not followed, HTTPS_PROXY is honoured,
// and plain HTTP goes only to loopback. One thread carries all transfers. Safe to call from any thread.
#pragma once

#include <expected>
#include <filesystem>
#include <map>
#include <memory>
#include <stop_token>
#include <string>

#include "proxy/task.h"

namespace sluice::proxy::http {

using Headers = std::map<std::string, std::string, std::less<>>;  // Names are in lower case.

struct ClientRequest {
  std::string method = "GET";
  std::string url;
  Headers headers;
  std::string body;
  std::chrono::milliseconds timeout = std::chrono::seconds(60);
  std::size_t max_response_bytes = std::size_t{64} << 20;
  bool keeps_start = false;  // A longer body is then cut at that size, in place of failing.
};
struct ClientResponse {
  int status = 0;
  Headers headers;
  std::string body;
};
struct TransportError {
  std::string message;
  bool maybe_received = true;  // False only if the server cannot have seen the request.
};

// In place of the process's HTTPS_PROXY and NO_PROXY, where not empty.
struct ProxyChoice {
  std::string url;
  std::string exceptions;
};

// Whether the client would send a request there: HTTPS, or HTTP to loopback.
bool may_contact(const std::string& url);

// Only a GET is ever sent twice, when a kept connection turns out to be dead.
class Client {
 public:
  // `ca_file` names a private authority to trust in place of the system's; it may be empty.
  explicit Client(std::filesystem::path ca_file = {}, ProxyChoice proxy = {});
  ~Client();

  Task<std::expected<ClientResponse, TransportError>> send(ClientRequest request, std::stop_token stop = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sluice::proxy::http
