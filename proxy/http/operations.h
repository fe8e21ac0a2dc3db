// What operators' tools ask, on an address of its own: /metrics, /healthz and /readyz.
#pragma once

#include <functional>

#include "proxy/http/exchange.h"

namespace sluice::proxy {
class Metrics;
}

namespace sluice::proxy::http {

struct Operations {
  const Metrics& metrics;
  // Empty when calls can be served; otherwise, why not.
  std::function<std::string()> obstacle;
  bool on_loopback = true;

  Task<Response> operator()(Exchange& exchange) const;
};

}  // namespace sluice::proxy::http
