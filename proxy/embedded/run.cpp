#include "proxy/embedded/run.h"

#include <spdlog/spdlog.h>

#include "grammar/print.h"
#include "proxy/embedded/files/files.h"

namespace sluice::proxy::embedded {
namespace {

// DuckDB's message is only matched, and never passed on.
[[noreturn]] void reword(const EngineError& error, const Translation& translation, const KernelCalls& kernels) {
  const std::string_view whole = error.what();
  const std::string_view message = whole.substr(0, whole.find('\n'));
  spdlog::debug("DuckDB: {}", whole);
  if (kernels.stopped()) throw Interrupted();
  try {
    if (message.contains(kernel_failed)) kernels.rethrow_failure();
  } catch (const SqlError& failure) {
    if (translation.can_fail_early) throw EarlyError(failure);
    throw;
  }
  if (message.starts_with("Out of Memory")) throw std::bad_alloc();
  if (message.starts_with("IO Error") || message.starts_with("Permission Error") || message.contains("CSV") ||
      message.contains(" file")) {
    fail_to_read(message);
  }
  if (message.contains("must appear in the GROUP BY")) {
    const std::string_view rest = message.substr(message.find("column ") + std::string_view("column ").size());
    const std::size_t start = rest.find('c');
    const auto name =
        translation.column_names.find(std::string(rest.substr(start, rest.find_first_of("\" ", start) - start)));
    throw SqlError(
        "MISSING_AGGREGATION",
        (name == translation.column_names.end() ? "A column" : "The column " + sql::quote_name(name->second)) +
            " is neither in GROUP BY nor inside an aggregate. Add it to GROUP BY, or use any_value().");
  }
  if (message.contains("More than one row returned by a subquery")) {
    throw SqlError("SCALAR_SUBQUERY_TOO_MANY_ROWS",
                   "More than one row was returned by a subquery used as an expression.");
  }
  if (message.starts_with("Out of Range") || message.starts_with("Conversion Error")) {
    throw SqlError("ARITHMETIC_OVERFLOW",
                   "A result does not fit its type. Cast to a wider type, or use a try_ function.");
  }
  if (message.contains("expression depth") || message.contains("memory exhausted") ||
      message.contains("recursion depth")) {
    throw TooLarge("The statement is nested too deeply for the embedded warehouse.");
  }
  if (message.contains("window function")) {
    throw SqlError(
        "MISPLACED_WINDOW_FUNCTION",
        "A window function can stand only in SELECT, QUALIFY or ORDER BY, outside any other; and QUALIFY needs one.");
  }
  if (message.contains("lambda"))
    throw Unsupported("a subquery or generator inside a lambda, or beside a very long expression");
  if (message.starts_with("INTERNAL") || message.starts_with("FATAL")) throw std::runtime_error(std::string(message));
  throw Unsupported("this form of query");
}

}  // namespace

void run(const Work& work, const Translation& translation, const std::string& prefix, std::span<const Type> types,
         const TakeRow& take) {
  spdlog::debug("For DuckDB: {}{}", prefix, translation.sql);
  try {
    work.turn.connection.query(prefix + translation.sql, translation.parameters, types, take);
  } catch (const EngineError& error) {
    reword(error, translation, work.kernels);
  }
}

}  // namespace sluice::proxy::embedded
