#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "proxy/task.h"

namespace sluice::mcp {

// Sends one JSON-RPC notification to the client.
using Notify = std::function<void(std::string_view json)>;

// Reports on one call while it exists: whenever the warehouse has news, and every few seconds besides, so that a client
// that times out on silence keeps waiting. Use it only on the executor that it is given.
class Progress {
 public:
  Progress(const boost::asio::any_io_executor& executor, std::string token_json, Notify notify, std::stop_token stop);
  Progress(const Progress&) = delete;
  ~Progress();

  void report(std::string_view message);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace sluice::mcp
