// One DuckDB instance, its connections, and the way from its SQL back to our kernels.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "proxy/embedded/engine/vectors.h"
#include "proxy/embedded/kernels/kernel.h"

namespace sluice::proxy::embedded {

// DuckDB's own message, which may hold paths and internal names.
class EngineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What DuckDB reports when a kernel throws.
inline constexpr const char* kernel_failed = "a kernel failed";

std::string engine_name(std::string_view name);
std::string engine_string(std::string_view text);

class Database;

// One row of a result, for as long as the call that it is passed to.
struct RowReader {
  std::span<const VectorReader> columns;
  duck::Index index;

  Value operator[](std::size_t column) const { return columns[column].at(index); }
};
using TakeRow = std::function<bool(RowReader)>;

// For one thread at a time, except for `interrupt`.
class Connection {
 public:
  explicit Connection(const Database& database);

  // Gives each row to `take` until it returns false. Parameters are the values of $name markers.
  void query(const std::string& sql, const std::map<std::string, std::string>& parameters, std::span<const Type> types,
             const TakeRow& take);
  // For statements whose columns are all VARCHAR. NULL reads as empty.
  std::vector<std::vector<std::string>> texts(const std::string& sql, std::size_t columns);
  // The names and types of what a query would return.
  std::vector<std::pair<std::string, duck::OwnedType>> columns_of(const std::string& sql);
  void run(const std::string& sql) { texts(sql, 0); }
  void interrupt() { duck::duckdb_interrupt(handle_.get()); }

 private:
  friend class Database;
  duck::Owned<duck::Prepared, duck::duckdb_destroy_prepare> prepare(const std::string& sql);

  duck::Owned<duck::Connection, duck::duckdb_disconnect> handle_;
};

// A kernel with the types of one call of it.
struct KernelCall {
  Kernel kernel;
  Nulls nulls = Nulls::propagate;
  std::vector<Type> types;
  Type result;
};

// The kernel calls of one statement. They can be reached from SQL while this object lives.
class KernelCalls {
 public:
  KernelCalls(Database& database, const std::atomic<bool>& stopped) : database_(database), stopped_(stopped) {}
  KernelCalls(const KernelCalls&) = delete;
  KernelCalls& operator=(const KernelCalls&) = delete;
  // Waits for any kernel that a thread of DuckDB is still running.
  ~KernelCalls();

  // SQL for the call up to its arguments, each of which must follow a comma: "kernel_3(17".
  // Calls with one name and the same types get the same text, so that GROUP BY recognises them.
  std::string open_call(std::string_view name, KernelCall call);
  // Throws what a kernel threw, if one did.
  void rethrow_failure() const;
  const std::atomic<bool>& stopped() const { return stopped_; }

 private:
  friend class Database;
  Database& database_;
  const std::atomic<bool>& stopped_;
  std::map<std::string, std::string> texts_;
  std::vector<std::int64_t> ids_;
  // These two are guarded by the database's mutex.
  std::exception_ptr failure_;
  int running_ = 0;
};

class Database {
 public:
  explicit Database(std::uint64_t memory_bytes);

  // Lets a statement use every core, and every step of DuckDB's planner. On small tables both cost more than they gain.
  void expect_large_tables();
  // From here on only these files and folders can be read, nothing can be loaded, and no setting can change.
  void lock(const std::vector<std::string>& files);

 private:
  friend class Connection;
  friend class KernelCalls;
  struct Site {
    KernelCall call;
    KernelCalls* owner;
  };

  // The C API fixes a function's result type, so there is one function for each type that a kernel has returned.
  std::string function_returning(const Type& type);
  static void run_kernel(duck::FunctionCall* call, duck::Chunk* input, duck::Vector* output);

  std::mutex mutex_;
  std::condition_variable kernels_ended_;
  std::map<std::string, std::string> functions_;
  std::map<std::int64_t, Site> sites_;
  std::int64_t next_site_ = std::int64_t{1} << 32;  // So that DuckDB reads every id as a BIGINT.
  duck::Owned<duck::Database, duck::duckdb_close> handle_;
};

}  // namespace sluice::proxy::embedded
