// One JSON request to Databricks, repeated for as long as that is safe and useful.
#pragma once

#include "proxy/databricks/fields.h"
#include "proxy/failure.h"
#include "proxy/http/client.h"

namespace sluice::proxy::databricks {

struct Persistence {
  std::stop_token stop;
  Clock::time_point deadline = Clock::now() + std::chrono::seconds(30);
  int attempts = 4;  // After breakdowns. Throttling is waited out until the deadline.
  // It must not happen twice: it is sent again only if it surely was not accepted, and once sent it is seen through.
  bool at_most_once = false;
  bool waits_out_throttling = true;
};

struct ApiError {
  int status = 0;  // Zero if nothing usable came back.
  std::string code;
  std::string message;  // Databricks' own words, which may name what a principal must not see.
  Failure failure;      // What an agent may be told.
  bool maybe_accepted = false;
  std::optional<std::chrono::seconds> retry_after;
};
using ApiResult = std::expected<json::value, ApiError>;

// A value is always a JSON object. If `raw` is given, the last response goes there, and need not be JSON.
Task<ApiResult> exchange(http::Client& client, http::ClientRequest request, Persistence persistence,
                         http::ClientResponse* raw = nullptr);

// Whether the token itself was turned down, as opposed to what it asked for.
bool rejects_token(const ApiError& error);
// Whether the object does not exist. A 404 from a wrong host, or for a wrong path, says nothing of that.
bool is_missing(const ApiError& error);

}  // namespace sluice::proxy::databricks
