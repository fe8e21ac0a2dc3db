#include "proxy/http/operations.h"

#include "proxy/http/authority.h"
#include "proxy/metrics/metrics.h"

namespace sluice::proxy::http {
namespace {

Response plain(int status, const std::string& line) {
  return {.status = status, .body = line + '\n', .content_type = "text/plain; charset=utf-8"};
}

}  // namespace

Task<Response> Operations::operator()(Exchange& exchange) const {
  if (exchange.method() != "GET" && exchange.method() != "HEAD") {
    exchange.add_header("Allow", "GET, HEAD");
    co_return plain(405, "use GET");
  }
  if (exchange.path() == "/healthz") co_return plain(200, "ok");
  if (exchange.path() == "/readyz") {
    const std::string cause = obstacle();
    co_return cause.empty() ? plain(200, "ok") : plain(503, cause);
  }
  if (exchange.path() != "/metrics") co_return plain(404, "only /metrics, /healthz and /readyz are served here");
  // The metrics name principals and tables, which a web page must not read by pointing its own name at loopback.
  if (on_loopback && !is_loopback_host(host_of_authority(exchange.header("Host").value_or("")).value_or(""))) {
    co_return plain(403, "ask for localhost or a loopback address");
  }
  co_return Response{.body = metrics.text(), .content_type = Metrics::content_type};
}

}  // namespace sluice::proxy::http
