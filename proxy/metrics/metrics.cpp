#include "proxy/metrics/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <mutex>
#include <ranges>
#include <unordered_map>
#include <vector>

#include "policy/refusal.h"
#include "proxy/plain_text.h"
#include "proxy/version.h"

namespace sluice::proxy {
namespace {

using prometheus::Counter;
using prometheus::Gauge;
using prometheus::Histogram;
using prometheus::Registry;

constexpr std::size_t most_series = 10'000;
constexpr std::size_t longest_label = 255;
// How many of the file's principals get their series before their first call.
constexpr std::size_t most_expected_principals = 200;

template <typename Metric>
prometheus::Family<Metric>& family(Registry& registry, const std::string& name, const std::string& help) {
  return prometheus::detail::Builder<Metric>().Name(name).Help(help).Register(registry);
}

Histogram& latency(Registry& registry, const std::string& name, const std::string& help) {
  const Histogram::BucketBoundaries seconds{0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1,
                                            0.25,   0.5,     1,      2.5,   5,      10,    30,   60,    120,  600};
  return family<Histogram>(registry, name, help).Add({}, seconds);
}

// A family whose first labels are open to values that callers influence, and whose others come from the code.
template <typename Metric>
class Bounded {
 public:
  Bounded(Registry& registry, const std::string& name, const std::string& help, std::vector<std::string> open_labels,
          const std::vector<std::string>& fixed_labels = {})
      : family_(family<Metric>(registry, name, help)),
        open_count_(open_labels.size()),
        labels_(std::move(open_labels)) {
    labels_.insert(labels_.end(), fixed_labels.begin(), fixed_labels.end());
  }

  Metric& with(std::initializer_list<std::string_view> values) {
    const std::scoped_lock lock(mutex_);
    key_.clear();
    for (const std::string_view value : values) key_.append(first_bytes(value, longest_label)).push_back('\0');
    if (const auto found = known_.find(key_); found != known_.end()) return *found->second;

    const bool is_full = known_.size() >= most_series;
    prometheus::Labels labels;
    for (const std::string_view value : values) {
      const std::size_t place = labels.size();
      labels[labels_[place]] =
          is_full && place < open_count_ ? "_other" : plain_text(first_bytes(value, longest_label));
    }
    Metric& metric = family_.Add(labels);
    if (!is_full) known_.emplace(key_, &metric);
    return metric;
  }

 private:
  prometheus::Family<Metric>& family_;
  std::size_t open_count_;
  std::vector<std::string> labels_;
  std::mutex mutex_;
  std::string key_;
  std::unordered_map<std::string, Metric*> known_;
};

}  // namespace

struct Metrics::Families {
  Registry all;

  Bounded<Counter> decisions{
      all, "sluice_decisions_total", "Calls by the policy's verdict.", {"principal"}, {"verdict", "rule"}};
  Bounded<Counter> calls{
      all, "sluice_tool_calls_total", "Calls by tool and by how they ended.", {"principal", "tool"}, {"result"}};
  Bounded<Counter> rows{all, "sluice_result_rows_total", "Rows returned.", {"principal"}};
  Bounded<Counter> bytes{all, "sluice_result_bytes_total", "Bytes of results returned.", {"principal"}};
  Bounded<Counter> truncations{all, "sluice_results_truncated_total", "Results that were cut.", {"principal"}};
  Bounded<Counter> reads{all, "sluice_table_reads_total", "Results that drew on a table.", {"principal", "table"}};
  Bounded<Counter> errors{all, "sluice_errors_total", "Calls that failed without being refused.", {"class"}};
  Bounded<Gauge> rows_left{all, "sluice_budget_remaining_rows", "Row budget after the last result.", {"principal"}};
  Bounded<Gauge> bytes_left{all, "sluice_budget_remaining_bytes", "Byte budget after the last result.", {"principal"}};
  Bounded<Counter> failed_logins{all, "sluice_failed_logins_total", "Callers that were not identified.", {"reason"}};
  Bounded<Counter> shadow_differences{all,
                                      "sluice_shadow_differences_total",
                                      "Calls that the shadow policy would have treated otherwise.",
                                      {"principal"},
                                      {"change", "rule"}};
  Bounded<Gauge> shadow_state{all, "sluice_shadow_policy", "1 for the state that the shadow policy is in.", {"state"}};
  Bounded<Counter> reloads{all, "sluice_reloads_total", "Attempts to load a changed file.", {"result"}};

  Gauge& in_flight = gauge("sluice_statements_in_flight", "Statements that callers are waiting for.");
  Gauge& audit_ready = gauge("sluice_audit_ready", "1 if the audit log can be written.");
  Gauge& reload_succeeded = gauge("sluice_last_reload_successful", "0 if the file on disk was rejected.");
  Counter& audit_records = counter("sluice_audit_records_total", "Audit records written.");
  Counter& audit_failures = counter("sluice_audit_failures_total", "Audit records that could not be kept.");

  Histogram& proxy_time = latency(all, "sluice_proxy_duration_seconds", "Time of a call in Sluice itself.");
  Histogram& warehouse_time = latency(all, "sluice_warehouse_duration_seconds", "Time spent waiting for a statement.");
  Histogram& flush_time = latency(all, "sluice_audit_flush_duration_seconds", "Time of one flush of the audit log.");

  prometheus::Family<Gauge>& build = family<Gauge>(all, "sluice_build_info", "The version of Sluice.");
  prometheus::Family<Gauge>& policy = family<Gauge>(all, "sluice_policy_info", "SHA-256 of the file in force.");
  std::mutex policy_mutex;
  Gauge* policy_in_force = nullptr;

  Gauge& gauge(const std::string& name, const std::string& help) { return family<Gauge>(all, name, help).Add({}); }
  Counter& counter(const std::string& name, const std::string& help) {
    return family<Counter>(all, name, help).Add({});
  }
  Counter& decision(std::string_view principal, std::string_view rule) {
    return decisions.with({principal, rule.empty() ? "allow" : "deny", rule.empty() ? "none" : rule});
  }
};

// Series start at zero where they can, because Prometheus cannot see the rise to a series' first value.
Metrics::Metrics() : families_(std::make_unique<Families>()) {
  families_->build.Add({{"version", std::string(version())}}).Set(1);
  families_->audit_ready.Set(1);
  families_->reload_succeeded.Set(1);
  for (const char* result : {"success", "failure"}) families_->reloads.with({result});
  for (const char* error_class : {"statement", "warehouse", "audit"}) families_->errors.with({error_class});
}

Metrics::~Metrics() = default;

std::string Metrics::text() const { return prometheus::TextSerializer().Serialize(families_->all.Collect()); }

void Metrics::count_call(std::string_view principal, std::string_view tool, std::string_view result) {
  families_->calls.with({principal, tool, result}).Increment();
}

void Metrics::count_decision(std::string_view principal, std::string_view rule) {
  families_->decision(principal, rule).Increment();
}

void Metrics::count_result(std::string_view principal, std::uint64_t rows, std::uint64_t bytes, bool truncated) {
  families_->rows.with({principal}).Increment(static_cast<double>(rows));
  families_->bytes.with({principal}).Increment(static_cast<double>(bytes));
  families_->truncations.with({principal}).Increment(truncated ? 1 : 0);
}

void Metrics::count_table_read(std::string_view principal, std::string_view table) {
  families_->reads.with({principal, table}).Increment();
}

void Metrics::count_error(std::string_view error_class) { families_->errors.with({error_class}).Increment(); }

void Metrics::set_rows_left(std::string_view principal, std::uint64_t rows) {
  families_->rows_left.with({principal}).Set(static_cast<double>(rows));
}

void Metrics::set_bytes_left(std::string_view principal, std::uint64_t bytes) {
  families_->bytes_left.with({principal}).Set(static_cast<double>(bytes));
}

void Metrics::count_shadow_difference(std::string_view principal, std::string_view change, std::string_view rule) {
  families_->shadow_differences.with({principal, change, rule.empty() ? "none" : rule}).Increment();
}

void Metrics::set_shadow(bool is_named, bool is_loaded) {
  families_->shadow_state.with({"none"}).Set(is_named ? 0 : 1);
  families_->shadow_state.with({"loaded"}).Set(is_loaded ? 1 : 0);
  families_->shadow_state.with({"rejected"}).Set(is_named && !is_loaded ? 1 : 0);
}

void Metrics::add_in_flight(int change) { families_->in_flight.Increment(change); }
void Metrics::time_proxy(Seconds time) { families_->proxy_time.Observe(time.count()); }
void Metrics::time_warehouse(Seconds time) { families_->warehouse_time.Observe(time.count()); }
void Metrics::time_audit_flush(Seconds time) { families_->flush_time.Observe(time.count()); }

void Metrics::count_failed_login(std::string_view reason) { families_->failed_logins.with({reason}).Increment(); }

void Metrics::count_audit_records(std::uint64_t records) {
  families_->audit_records.Increment(static_cast<double>(records));
}

void Metrics::count_audit_failures(std::uint64_t records) {
  families_->audit_failures.Increment(static_cast<double>(records));
}

void Metrics::set_audit_ready(bool ready) { families_->audit_ready.Set(ready ? 1 : 0); }

void Metrics::count_reload(bool succeeded) {
  families_->reloads.with({succeeded ? "success" : "failure"}).Increment();
  families_->reload_succeeded.Set(succeeded ? 1 : 0);
}

void Metrics::set_policy(std::string_view hash, std::span<const std::string> principals) {
  for (const std::string& principal : principals | std::views::take(most_expected_principals)) {
    count_result(principal, 0, 0, false);
    families_->decision(principal, "");
    for (int rule = 0; rule <= static_cast<int>(policy::Rule::unsupported); ++rule) {
      families_->decision(principal, policy::id_of(static_cast<policy::Rule>(rule)));
    }
  }
  const std::scoped_lock lock(families_->policy_mutex);
  if (families_->policy_in_force != nullptr) families_->policy.Remove(families_->policy_in_force);
  families_->policy_in_force = &families_->policy.Add({{"hash", std::string(hash)}});
  families_->policy_in_force->Set(1);
}

}  // namespace sluice::proxy
