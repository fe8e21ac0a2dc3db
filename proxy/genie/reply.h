// What Genie says, before it is judged.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "policy/decision.h"
#include "proxy/failure.h"

namespace sluice::proxy {

// Genie's own ids, which no agent sees.
struct GenieMessage {
  std::string space_id, conversation_id, message_id;
};

struct GenieQuery {
  std::string sql;
  std::vector<policy::Parameter> parameters;
  std::string attachment_id, statement_id;
  bool is_truncated = false;
};

// `expired` is an answer whose rows Genie no longer has, and `lost` a message that it no longer knows.
enum class GenieStatus { running, completed, expired, failed, cancelled, lost };

struct GenieReply {
  GenieStatus status = GenieStatus::running;
  std::string activity;    // A sentence on what Genie is doing.
  std::string error_type;  // A constant's name. The error's text is dropped, since it can quote data.
  std::string text;
  std::vector<std::string> suggestions;
  std::vector<GenieQuery> queries;  // The last one gives the answer.
};

// Why Genie did not take a question.
struct Unasked {
  enum class Cause { throttled, conversation_lost, turned_down, unknown };  // After `unknown` it may have taken it.

  Cause cause = Cause::unknown;
  Failure failure;
  std::optional<std::chrono::seconds> retry_after;
};

}  // namespace sluice::proxy
