// An HTTP server on one address, with threads of its own. Safe to call from any other thread.
#pragma once

#include <memory>

#include "proxy/http/site.h"

namespace sluice::proxy::http {

class Server {
 public:
  // Serves at once. Throws policy::ConfigError if it cannot listen there.
  Server(const ListenAddress& address, std::shared_ptr<const Site> site, unsigned threads);
  // Stops the calls that are still running, and waits for their handlers.
  ~Server();

  // With the port that the system chose, if 0 was asked for.
  const ListenAddress& address() const;
  // Applies to every request that begins from now on. It must not turn TLS on or off.
  void replace(std::shared_ptr<const Site> site);

  // Takes no more connections, and closes each one that it has after its current request.
  void drain();
  std::size_t connections() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sluice::proxy::http
