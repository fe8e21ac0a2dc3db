#include "proxy/databricks/exchange.h"

#include <random>

#include "proxy/databricks/cache.h"
#include "proxy/databricks/error_text.h"

namespace sluice::proxy::databricks {
namespace {

using namespace std::chrono_literals;
using Reply = std::expected<http::ClientResponse, http::TransportError>;

constexpr Clock::duration shortest_timeout = 2s;
constexpr Clock::duration timeout_when_unrepeatable = 30s;

ApiError breakdown(const std::string& sentence, bool maybe_accepted) {
  return {.message = sentence, .failure = Fault{FaultKind::warehouse, sentence}, .maybe_accepted = maybe_accepted};
}

std::string first_text(const json::value& body, std::initializer_list<std::string_view> pointers) {
  for (const std::string_view pointer : pointers) {
    if (std::string found = text(body, pointer); !found.empty()) return found;
  }
  return {};
}

std::optional<std::chrono::seconds> retry_after(const Reply& reply) {
  if (!reply || !reply->headers.contains("retry-after")) return std::nullopt;
  const auto seconds = count(json::value(reply->headers.at("retry-after")), "");
  return std::chrono::seconds(std::min<std::uint64_t>(seconds.value_or(1), 86'400));
}

ApiResult interpret(const Reply& reply) {
  if (!reply) {
    return std::unexpected(
        breakdown("Databricks could not be reached: " + reply.error().message + ".", reply.error().maybe_received));
  }
  const int status = reply->status;
  json::value body = reply->body.empty() ? json::object() : parse_json(reply->body);
  if (status / 100 == 2) {
    if (body.is_object()) return body;
    return std::unexpected(breakdown("Databricks' reply is malformed: it is not a JSON object.", true));
  }
  ApiError error{.status = status,
                 .code = first_text(body, {"/error_code", "/error", "/errorCode"}),
                 .message = first_text(body, {"/message", "/error_description", "/errorSummary", "/detail"})};
  // A bare 503 may be a load balancer's, which lost the connection after passing the request on.
  const bool turned_away = status < 500 || (status == 503 && (retry_after(reply) || !error.code.empty()));
  error.maybe_accepted = !turned_away;

  std::string sentence = "Databricks answered HTTP " + std::to_string(status);
  if (rejects_token(error)) {
    sentence = "Databricks rejected Sluice's credential (HTTP " + std::to_string(status) +
               "). Whoever runs Sluice can find the cause with `sluice doctor`.";
  } else if (status / 100 == 3) {
    sentence += ", a redirect. The host may be wrong, or reachable only from a private network.";
  } else {
    sentence += error.message.empty() ? "." : ": " + ErrorFilter().clean(error.message);
  }
  error.retry_after = retry_after(reply);
  if (error.retry_after) sentence += " Try again in " + std::to_string(error.retry_after->count()) + " s.";
  error.failure = Fault{FaultKind::warehouse, sentence};
  return std::unexpected(std::move(error));
}

// Spread out, so that callers who were turned away together do not return together.
Clock::duration backoff(int attempt) {
  thread_local std::minstd_rand random(std::random_device{}());
  const int milliseconds = 200 << std::min(attempt - 1, 4);
  return std::chrono::milliseconds(milliseconds + std::uniform_int_distribution(0, milliseconds / 2)(random));
}

}  // namespace

bool rejects_token(const ApiError& error) {
  return error.status == 401 || (error.status == 403 && error.code != "PERMISSION_DENIED");
}

bool is_missing(const ApiError& error) {
  return error.status == 404 && !error.code.empty() && error.code != "ENDPOINT_NOT_FOUND";
}

Task<ApiResult> exchange(http::Client& client, http::ClientRequest request, Persistence persistence,
                         http::ClientResponse* raw) {
  const std::stop_token interrupt = persistence.at_most_once ? std::stop_token() : persistence.stop;
  int breakdowns = 0;
  for (int attempt = 1; !persistence.stop.stop_requested(); ++attempt) {
    request.timeout = std::chrono::ceil<std::chrono::milliseconds>(std::max(
        persistence.deadline - Clock::now(), persistence.at_most_once ? timeout_when_unrepeatable : shortest_timeout));
    const Reply reply = co_await client.send(request, interrupt);
    if (reply && raw != nullptr) {
      *raw = *reply;
      if (raw->status / 100 == 2) co_return json::object();
    }
    ApiResult result = interpret(reply);
    if (result) co_return result;
    if (interrupt.stop_requested()) break;

    const ApiError& error = result.error();
    const bool throttled = error.status == 429 || (error.status == 503 && !error.maybe_accepted);
    if (throttled && !persistence.waits_out_throttling) co_return result;
    const bool may_mend = (error.status == 0 || error.status >= 500) && ++breakdowns < persistence.attempts;
    const Clock::duration pause = backoff(attempt) + error.retry_after.value_or(0s);
    const bool is_safe = !persistence.at_most_once || !error.maybe_accepted;
    if (!is_safe || !(throttled || may_mend) || Clock::now() + pause > persistence.deadline) co_return result;
    co_await sleep_for(pause, persistence.stop);
  }
  co_return std::unexpected(ApiError{.failure = cancelled()});
}

}  // namespace sluice::proxy::databricks
