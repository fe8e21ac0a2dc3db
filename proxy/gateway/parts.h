// What the gateway's own files share.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "proxy/audit/audit_log.h"
#include "proxy/gateway.h"
#include "proxy/limits/limiter.h"
#include "proxy/metrics/metrics.h"
#include "proxy/settings.h"

namespace sluice::proxy {

class Custody;
struct GenieState;

struct Gateway::Parts {
  Warehouse& warehouse;
  AuditLog& audit;
  Limiter& limiter;
  Metrics& metrics;
  GatewayKeys keys;
  std::shared_ptr<Custody> custody;

  std::once_flag genie_started;
  std::shared_ptr<GenieState> genie;  // Made on first use.

  std::mutex described_mutex;
  std::map<policy::ObjectName, Clock::time_point> described;  // When a record last held each table's columns.
};

// A step of a call, for the shadow policy to judge.
struct ShadowStep {
  std::string record;
  std::optional<SqlRequest> request;  // The record may leave out its literals.
};

// What one call has done so far.
struct Visit {
  std::string arguments;
  Clock::time_point start = Clock::now();
  Clock::duration waited{};  // For the warehouse, or for a turn.
  bool needs_tool = true;
  bool has_record = false;
  bool has_record_of_failure = false;

  // What no record holds yet.
  std::set<std::string> lookups;
  std::set<std::string> tables;

  std::vector<ShadowStep> shadow_steps;
};
Visit& visit_of(const Call& call);

Errand errand_for(const Call& call);

// Waits for something that is not Sluice's own work.
template <typename T>
Task<T> wait_for(const Call& call, Task<T> task) {
  const auto start = Clock::now();
  T result = co_await std::move(task);
  visit_of(call).waited += Clock::now() - start;
  co_return result;
}

// Null if it succeeded.
template <typename T>
const Failure* failure_of(const Outcome<T>& outcome) {
  return outcome ? nullptr : &outcome.error();
}

// Charges what is about to leave to the principal's budgets.
Task<Outcome<>> charge(Gateway::Parts& parts, const Call& call, std::uint64_t rows, std::uint64_t bytes);

}  // namespace sluice::proxy
