// Databricks' Statement Execution API. Safe to call from any thread.
#pragma once

#include "proxy/compat/desk.h"
#include "proxy/http/exchange.h"
#include "proxy/shelf.h"

namespace sluice::proxy::compat {

class StatementApi {
 public:
  explicit StatementApi(Desk& desk) : desk_(desk) {}

  Task<http::Response> execute(Call call, std::string body);
  Task<http::Response> get(Call call, std::string id);
  Task<http::Response> get_chunk(Call call, std::string id, std::string index);
  Task<http::Response> cancel(Call call, std::string id);
  Task<http::Response> close(Call call, std::string id);

  void sweep(Clock::time_point now) { failures_.sweep(now); }

 private:
  http::Response remember(const Call& call, const Failure& failure);
  Task<Outcome<Submitted>> fetch(const Call& call, const std::string& id);
  // For an id that the gateway does not know: what it failed with, if it is that of a statement that failed at once.
  Task<Outcome<Failure>> recall(const Call& call, const std::string& id);

  Desk& desk_;
  Shelf<Failure> failures_{{.bytes = 1'000'000}};
};

}  // namespace sluice::proxy::compat
