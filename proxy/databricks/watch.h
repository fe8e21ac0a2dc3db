// Looks after statements that no caller is waiting for, and cancels each at its deadline. One thread serves them all.
#pragma once

#include <memory>

#include "proxy/databricks/running_statement.h"

namespace sluice::proxy::databricks {

class Watch {
 public:
  Watch();
  // The statements go on running, since their handles work on a replica or after a restart.
  ~Watch();

  // Adding one twice does nothing.
  void add(const std::shared_ptr<RunningStatement>& statement);
  // Null if it is not here.
  std::shared_ptr<RunningStatement> find(const Api& api, const std::string& id) const;
  void remove(const RunningStatement& statement);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sluice::proxy::databricks
