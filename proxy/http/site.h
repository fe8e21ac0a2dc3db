#pragma once

#include <memory>

#include "proxy/http/exchange.h"
#include "proxy/http/tls.h"

namespace sluice::proxy::http {

// All that a reload can change, replaced as one. A request keeps the site that it began under.
struct Site {
  ConnectionLimits limits;
  std::shared_ptr<const TlsContext> tls;  // Null for plain HTTP.
  Handler handler;
};

}  // namespace sluice::proxy::http
