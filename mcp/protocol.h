// MCP without a transport: a message's text in, the reply's text out. Safe to call from any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "mcp/progress.h"
#include "mcp/revision.h"
#include "mcp/running_calls.h"
#include "mcp/toolbox.h"

namespace sluice::mcp {

// Where messages come from: the whole of stdio, or one HTTP request.
struct Channel {
  proxy::Call caller;    // Copied for each call. `initialize` fills in the client's name.
  std::string revision;  // From `initialize` or a header; empty until then.
  std::string scope;     // A cancellation reaches only calls of the same scope.
  Notify notify;         // Empty if the client cannot take notifications.
  std::optional<MirroredHeaders> http;
};

struct Reply {
  std::string json;  // On one line. Empty if nothing is to be sent.
  int http_status = 200;
};

class Protocol {
 public:
  explicit Protocol(Toolbox& tools) : tools_(tools) {}

  proxy::Task<Reply> answer(std::string text, Channel& channel);

 private:
  proxy::Task<Reply> answer_batch(boost::json::array messages, Channel& channel);
  proxy::Task<Reply> answer_one(boost::json::value value, Channel& channel);
  Reply answer_at_once(const std::string& id, const Message& request, Era era, Channel& channel) const;
  proxy::Task<Reply> call_tool(const std::string& id, Message& request, Era era, const Channel& channel);

  Toolbox& tools_;
  RunningCalls running_;
};

}  // namespace sluice::mcp
