// What Prometheus scrapes. Safe to call from any thread. Each family has a fixed number of series at most; past
// that, what is new is counted under the label value `_other`.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace sluice::proxy {

class Metrics {
 public:
  using Seconds = std::chrono::duration<double>;

  Metrics();
  ~Metrics();

  static constexpr std::string_view content_type = "text/plain; version=0.0.4; charset=utf-8";
  std::string text() const;

  void count_call(std::string_view principal, std::string_view tool, std::string_view result);
  // `rule` is empty for what was allowed.
  void count_decision(std::string_view principal, std::string_view rule);
  void count_result(std::string_view principal, std::uint64_t rows, std::uint64_t bytes, bool truncated);
  void count_table_read(std::string_view principal, std::string_view table);
  void count_error(std::string_view error_class);
  void set_rows_left(std::string_view principal, std::uint64_t rows);
  void set_bytes_left(std::string_view principal, std::uint64_t bytes);
  // `change` is what the shadow policy would have done otherwise; `rule` refused under one of the two, or is empty.
  void count_shadow_difference(std::string_view principal, std::string_view change, std::string_view rule);
  void add_in_flight(int change);
  void time_proxy(Seconds time);
  void time_warehouse(Seconds time);

  // The audit log calls these.
  void count_failed_login(std::string_view reason);
  void count_audit_records(std::uint64_t records);
  void count_audit_failures(std::uint64_t records);
  void set_audit_ready(bool ready);
  void time_audit_flush(Seconds time);
  void count_reload(bool succeeded);
  void set_policy(std::string_view hash, std::span<const std::string> principals);
  void set_shadow(bool is_named, bool is_loaded);

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace sluice::proxy
