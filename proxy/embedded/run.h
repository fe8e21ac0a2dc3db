// Running a translated statement, with DuckDB's errors written afresh.
#pragma once

#include "proxy/embedded/engine/workers.h"
#include "proxy/embedded/translate/translate.h"
#include "proxy/result_set.h"

namespace sluice::proxy::embedded {

// One statement, and all that answering it needs.
struct Work {
  const policy::ApprovedStatement& statement;
  ResultCap cap;
  Database& database;
  Tables& tables;
  std::timed_mutex& writing;  // Writes take turns.
  const Turn& turn;
  KernelCalls& kernels;
  Evaluation evaluation = Evaluation::any_order;
};

// An error on a row, from a translation that `can_fail_early`.
struct EarlyError : SqlError {
  explicit EarlyError(const SqlError& error) : SqlError(error) {}
};

// Runs `prefix` and the translation's SQL. What it throws shows nothing of DuckDB's own: no path, name or SQL.
void run(
    const Work& work, const Translation& translation, const std::string& prefix = "", std::span<const Type> types = {},
    const TakeRow& take = [](RowReader) { return true; });

}  // namespace sluice::proxy::embedded
