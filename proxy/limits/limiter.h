// Per-principal call rate, concurrency, and row and byte budgets. Safe to call from any thread; blocks none.
#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>

#include "policy/access.h"
#include "proxy/failure.h"
#include "proxy/result_set.h"
#include "proxy/task.h"

namespace sluice::proxy {

// Holds one of the principal's concurrent places until it is destroyed.
using Admission = std::shared_ptr<void>;

// Absent where the budget is unlimited.
struct BudgetLeft {
  std::optional<std::uint64_t> rows, bytes;
};

class Limiter {
 public:
  // The budgets' counters live in `state_dir`, and survive a crash. Throws std::system_error.
  explicit Limiter(const std::filesystem::path& state_dir);
  ~Limiter();

  // Refuses as `rate`, saying when to try again.
  Task<Outcome<Admission>> admit(const policy::Access& access, std::stop_token stop);
  // Before a statement runs: the most that its result may hold. Refuses as `budget` if less than `least` is left.
  Task<Outcome<ResultCap>> allowance(const policy::Access& access, ResultCap least = {.rows = 1, .bytes = 1});
  // Before rows leave: charges them. Refuses as `budget` if concurrent calls have spent what these rows need.
  Task<Outcome<BudgetLeft>> charge(const policy::Access& access, std::uint64_t rows, std::uint64_t bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sluice::proxy
