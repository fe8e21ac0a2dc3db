#include "proxy/embedded/engine/database.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <tuple>

#include "proxy/embedded/values/cast.h"

namespace sluice::proxy::embedded {
namespace {

using duck::Index;
using duck::State;

// DuckDB cannot drop a function again, so the types that kernels return must be bounded.
constexpr std::size_t max_nested_result_types = 20'000;

std::string enclosed(std::string_view text, char quote) {
  std::string out(1, quote);
  for (const char letter : text) out.append(letter == quote ? 2 : 1, letter);
  return out += quote;
}

std::vector<VectorReader> readers_of(duck::Chunk* chunk, Index first, std::span<const Type> types) {
  if (duckdb_data_chunk_get_column_count(chunk) < first + types.size()) throw EngineError("A column is missing.");
  std::vector<VectorReader> readers;
  readers.reserve(types.size());
  for (const Type& type : types) readers.emplace_back(duckdb_data_chunk_get_vector(chunk, first++), type);
  return readers;
}

// A streamed query that is left unread goes on running, kernels and all, until its connection starts on another.
void abandon_query(duck::Connection* connection) {
  duckdb_interrupt(connection);
  duck::Owned<duck::Prepared, duck::duckdb_destroy_prepare> next;
  duckdb_prepare(connection, "SELECT 1", std::out_ptr(next));
}

void evaluate(const KernelCall& call, const std::atomic<bool>& stopped, duck::Chunk* input, duck::Vector* output) {
  const std::vector<VectorReader> readers = readers_of(input, 1, call.types);
  std::vector<Value> row(readers.size()), results(duckdb_data_chunk_get_size(input));
  const Arguments arguments{row, call.types, call.result, stopped};
  std::vector<const Value*> written;
  written.reserve(results.size());
  std::size_t bytes = 0;
  for (Value& result : results) {
    arguments.check_stop();
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = readers[i].at(written.size());
    if (call.nulls == Nulls::pass || std::ranges::none_of(row, &Value::is_null)) result = call.kernel(arguments);
    check_size(bytes += result.footprint());
    written.push_back(&result);
  }
  write_vector(output, call.result, written);
}

// DuckDB takes a few megabytes from malloc for each statement. Returning them each time costs more than a small query.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
#endif
}

}  // namespace

std::string engine_name(std::string_view name) { return enclosed(name, '"'); }

std::string engine_string(std::string_view text) {
  if (!text.contains('\0')) return enclosed(text, '\'');
  return "decode(unhex('" + hex_of(text) + "'))";
}

Connection::Connection(const Database& database) {
  if (duckdb_connect(database.handle_.get(), std::out_ptr(handle_)) != State::success)
    throw EngineError("Cannot connect.");
}

// Preparing refuses a text of several statements.
duck::Owned<duck::Prepared, duck::duckdb_destroy_prepare> Connection::prepare(const std::string& sql) {
  duck::Owned<duck::Prepared, duck::duckdb_destroy_prepare> prepared;
  const State state = duckdb_prepare(handle_.get(), sql.c_str(), std::out_ptr(prepared));
  if (state != State::success) throw EngineError(duckdb_prepare_error(prepared.get()));
  return prepared;
}

std::vector<std::pair<std::string, duck::OwnedType>> Connection::columns_of(const std::string& sql) {
  const auto prepared = prepare(sql);
  std::vector<std::pair<std::string, duck::OwnedType>> columns;
  for (Index i = 0; i < duckdb_prepared_statement_column_count(prepared.get()); ++i) {
    columns.emplace_back(duck::take_string(duckdb_prepared_statement_column_name(prepared.get(), i)),
                         duckdb_prepared_statement_column_logical_type(prepared.get(), i));
  }
  return columns;
}

void Connection::query(const std::string& sql, const std::map<std::string, std::string>& parameters,
                       std::span<const Type> types, const TakeRow& take) {
  const auto prepared = prepare(sql);
  for (const auto& [name, text] : parameters) {
    if (Index index = 0; duckdb_bind_parameter_index(prepared.get(), &index, name.c_str()) == State::success) {
      duckdb_bind_varchar_length(prepared.get(), index, text.data(), text.size());
    }
  }
  duck::Result result{};
  const std::unique_ptr<duck::Result, decltype(&duck::duckdb_destroy_result)> owner(&result,
                                                                                    duck::duckdb_destroy_result);
  const bool started = duckdb_execute_prepared_streaming(prepared.get(), &result) == State::success;
  std::unique_ptr<duck::Connection, decltype(&abandon_query)> unfinished(handle_.get(), abandon_query);
  while (const duck::Owned<duck::Chunk, duck::duckdb_destroy_data_chunk> chunk{started ? duckdb_fetch_chunk(result)
                                                                                       : nullptr}) {
    const std::vector<VectorReader> readers = readers_of(chunk.get(), 0, types);
    for (Index index = 0, count = duckdb_data_chunk_get_size(chunk.get()); index < count; ++index) {
      if (!take({readers, index})) return;
    }
  }
  std::ignore = unfinished.release();
  if (const char* error = duckdb_result_error(&result)) throw EngineError(error);
  if (!started) throw EngineError("The statement did not start.");
}

std::vector<std::vector<std::string>> Connection::texts(const std::string& sql, std::size_t columns) {
  std::vector<std::vector<std::string>> rows;
  query(sql, {}, std::vector<Type>(columns, Kind::string), [&](RowReader row) {
    rows.emplace_back();
    for (std::size_t i = 0; i < columns; ++i) {
      const Value cell = row[i];
      rows.back().push_back(cell.is_null() ? "" : cell.text());
    }
    return true;
  });
  return rows;
}

KernelCalls::~KernelCalls() {
  if (ids_.empty()) return;
  std::unique_lock lock(database_.mutex_);
  database_.kernels_ended_.wait(lock, [&] { return running_ == 0; });
  for (const std::int64_t id : ids_) database_.sites_.erase(id);
}

std::string KernelCalls::open_call(std::string_view name, KernelCall call) {
  std::string& text = texts_[std::string(name) + '(' + joined(call.types, ",", name_of) + ')' + name_of(call.result)];
  if (!text.empty()) return text;
  const std::scoped_lock lock(database_.mutex_);
  text = database_.function_returning(call.result) + '(' + std::to_string(database_.next_site_);
  ids_.push_back(database_.next_site_++);
  database_.sites_.emplace(ids_.back(), Database::Site{std::move(call), this});
  return text;
}

void KernelCalls::rethrow_failure() const {
  const std::scoped_lock lock(database_.mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

Database::Database(std::uint64_t memory_bytes) {
  keep_freed_memory();
  duck::Owned<duck::Config, duck::duckdb_destroy_config> config;
  duckdb_create_config(std::out_ptr(config));
  const std::string memory = std::to_string(memory_bytes) + "B";
  const std::initializer_list<std::pair<const char*, const char*>> options{
      {"memory_limit", memory.c_str()},
      {"temp_directory", ""},  // Rows must not spill to files that nobody audits.
      {"autoinstall_known_extensions", "false"},
      {"autoload_known_extensions", "false"},
      {"allow_community_extensions", "false"},
      {"allow_persistent_secrets", "false"},
      // Or else one failed assertion of DuckDB's would fail every later statement too.
      {"disable_database_invalidation", "true"},
      {"default_null_order", "nulls_first_on_asc_last_on_desc"},
      // DuckDB starts no thread of its own. Told of fewer than three, it clears 2 MB for each GROUP BY.
      {"threads", "3"},
      {"external_threads", "3"},
      {"disabled_optimizers", "compressed_materialization,join_filter_pushdown,late_materialization,common_subplan"},
  };
  for (const auto& [name, value] : options) {
    if (duckdb_set_config(config.get(), name, value) != State::success)
      throw EngineError(std::string("Cannot set ") + name);
  }
  char* error = nullptr;
  if (duckdb_open_ext(nullptr, std::out_ptr(handle_), config.get(), &error) != State::success)
    throw EngineError(duck::take_string(error));
}

void Database::expect_large_tables() {
  Connection connection(*this);
  connection.run("RESET external_threads");
  connection.run("RESET threads");
  connection.run("RESET disabled_optimizers");
}

void Database::lock(const std::vector<std::string>& files) {
  Connection connection(*this);
  if (!files.empty()) connection.run("SET allowed_paths = [" + joined(files, ", ", engine_string) + "]");
  connection.run("SET enable_external_access = false");
  connection.run("SET lock_configuration = true");
}

std::string Database::function_returning(const Type& type) {
  const std::string storage = storage_of(type);
  if (const auto found = functions_.find(storage); found != functions_.end()) return found->second;
  if (type.contains(Kind::struct_) && functions_.size() >= max_nested_result_types) {
    throw TooLarge(
        "The embedded warehouse has met 20,000 different nested types, and takes no new one until it restarts.");
  }
  const std::string name = "kernel_" + std::to_string(functions_.size());
  const duck::Owned<duck::Function, duck::duckdb_destroy_scalar_function> function(
      duck::duckdb_create_scalar_function());
  duckdb_scalar_function_set_name(function.get(), name.c_str());
  duckdb_scalar_function_set_varargs(function.get(),
                                     duck::OwnedType(duckdb_create_logical_type(duck::TypeId::any)).get());
  duckdb_scalar_function_set_return_type(function.get(), logical_type_of(type).get());
  duckdb_scalar_function_set_special_handling(function.get());
  duckdb_scalar_function_set_extra_info(function.get(), this, nullptr);
  duckdb_scalar_function_set_function(function.get(), run_kernel);
  if (duckdb_register_scalar_function(Connection(*this).handle_.get(), function.get()) != State::success) {
    throw EngineError("Cannot register a function.");
  }
  return functions_[storage] = name;
}

void Database::run_kernel(duck::FunctionCall* call, duck::Chunk* input, duck::Vector* output) {
  if (duckdb_data_chunk_get_size(input) == 0) return;
  auto& database = *static_cast<Database*>(duckdb_scalar_function_get_extra_info(call));
  const Site* site = nullptr;
  std::exception_ptr failure;
  try {
    const std::int64_t id = readers_of(input, 0, {{Type(Kind::bigint)}}).front().at(0).whole();
    {
      const std::scoped_lock lock(database.mutex_);
      site = &database.sites_.at(id);
      ++site->owner->running_;
    }
    evaluate(site->call, site->owner->stopped_, input, output);
  } catch (const std::exception&) {
    failure = std::current_exception();
    duckdb_scalar_function_set_error(call, kernel_failed);
  }
  if (site == nullptr) return;
  const std::scoped_lock lock(database.mutex_);
  if (failure) site->owner->failure_ = std::move(failure);
  if (--site->owner->running_ == 0) database.kernels_ended_.notify_all();
}

}  // namespace sluice::proxy::embedded
