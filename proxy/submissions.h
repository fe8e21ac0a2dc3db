// The gateway's statements as Databricks' own protocols need them: every one has a handle, even when it has finished,
// and every warehouse can hand one back. Use the methods inside `Gateway::serve`, except where they say otherwise.
#pragma once

#include <limits>
#include <optional>

#include "proxy/gateway.h"

namespace sluice::proxy {

// The caller's own limits. They count where they are smaller than the principal's.
struct CallerLimits {
  std::uint64_t rows = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t bytes = std::numeric_limits<std::uint64_t>::max();
  std::chrono::milliseconds time = std::chrono::milliseconds::max();
  bool refuses_cut = false;  // It cannot be told that a result was cut, except at its own limit of rows.
};

struct Submission {
  CallerLimits limits;
  Clock::duration wait{};  // From the start of the call until the statement is handed back.
  // Its handle need work on this replica alone, and rows that come at once need not be kept.
  bool is_in_session = false;
};

struct Submitted {
  std::string handle;
  std::optional<ResultSet> rows;  // Absent while it runs.
};

// About as much memory as the rows take.
std::size_t footprint_of(const ResultSet& rows);

class Submissions {
 public:
  explicit Submissions(Gateway& gateway) : gateway_(gateway) {}

  Task<Outcome<Submitted>> submit(const Call& call, SqlRequest request, Submission submission);
  // Judges, charges and records afresh each time. Fails as `not_found` if the result is gone.
  Task<Outcome<Submitted>> fetch(const Call& call, std::string handle, Clock::duration wait);
  // Cancels it if it runs, and forgets its result.
  Task<Outcome<>> close(const Call& call, std::string handle);

  // In place of `serve` and `fetch`, once, for a session's statement that has ended. It was admitted when it started,
  // and the caller would lose its result if it were turned away now.
  Task<Outcome<Submitted>> finish(const Call& call, std::string handle);

  // These tell nothing of any data, so they need no `serve`.
  // Whether the handle is the principal's, and this replica or the warehouse might know the statement.
  bool knows(const Call& call, std::string_view handle) const;
  // Whether it holds one of the principal's places on this replica.
  bool is_running(const Call& call, std::string_view handle) const;
  // Waits for a statement that this process runs. False if it has ended, or runs elsewhere.
  Task<bool> still_runs_here(const Call& call, std::string handle, Clock::duration wait) const;
  // Whether rows that were fetched may still leave under the policy of the moment.
  Outcome<> confirm(const Call& call, std::string_view handle) const;

  // Frees what has expired.
  void sweep(Clock::time_point now);
  // Stops the statements that this process runs, now and from now on. They would keep their executors busy.
  void stop_all();

 private:
  Gateway& gateway_;
};

}  // namespace sluice::proxy
