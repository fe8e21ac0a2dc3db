// The paths at which Sluice answers as Databricks does. Nothing is passed through: each request is read into the
// gateway's own terms, and one that cannot be is refused. Safe to call from any thread.
#pragma once

#include <memory>
#include <string>

#include "proxy/http/front_door.h"

namespace sluice::proxy {
class Gateway;
}

namespace sluice::proxy::compat {

class Endpoints {
 public:
  // `warehouse_id` is empty for the embedded warehouse.
  Endpoints(Gateway& gateway, std::string warehouse_id);
  ~Endpoints();

  // They take every path that has no route of its own.
  http::Routes routes();

  // Frees the sessions and results that have expired. Call it every few seconds.
  void sweep();
  // Stops the statements that outlived their calls. Call it before waiting for the server's threads.
  void stop();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace sluice::proxy::compat
