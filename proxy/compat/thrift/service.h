// TCLIService, which Databricks' SQL drivers speak, one call at a time and apart from HTTP. Sessions and operations
// are local to this process, and only the principal that made one can find it. Safe to call from any thread.
#pragma once

#include "proxy/compat/desk.h"

namespace sluice::proxy::compat {

class ThriftService {
 public:
  explicit ThriftService(Desk& desk);
  ~ThriftService();

  // The reply. It fails only for bytes that are not the start of a call, since no reply could name their method.
  // `welcome` is the verdict on the path that it came to.
  Task<Outcome<std::string>> answer(Call call, Outcome<> welcome, std::string_view message);
  void sweep(Clock::time_point now);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace sluice::proxy::compat
