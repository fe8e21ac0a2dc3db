// The part of DuckDB's stable C API that Sluice calls. conda-forge's library comes without a header.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>

namespace sluice::proxy::embedded::duck {

using Index = std::uint64_t;
enum class State : int { success, error };

// clang-format off
enum class TypeId : int {
  boolean = 1, tinyint, smallint, integer, bigint, utinyint, usmallint, uinteger, ubigint, float_, double_,
  timestamp, date, time, interval, hugeint, varchar, blob, decimal, timestamp_s, timestamp_ms, timestamp_ns,
  enum_, list, struct_, map, timestamp_tz = 31, array = 33, any = 34, null = 36,
};
// clang-format on

struct Config;
struct Database;
struct Connection;
struct Prepared;
struct Chunk;
struct Vector;
struct LogicalType;
struct Function;
struct FunctionCall;

struct Result {
  std::array<Index, 3> unused_counts;
  std::array<void*, 3> state;
};
struct ListEntry {
  Index offset, length;
};
// Up to 12 bytes are held in place.
struct String {
  std::array<std::uint64_t, 2> words;
};

extern "C" {
State duckdb_create_config(Config** config);
State duckdb_set_config(Config* config, const char* name, const char* value);
void duckdb_destroy_config(Config** config);
State duckdb_open_ext(const char* path, Database** database, Config* config, char** error);
void duckdb_close(Database** database);
State duckdb_connect(Database* database, Connection** connection);
void duckdb_interrupt(Connection* connection);
void duckdb_disconnect(Connection** connection);
void duckdb_free(void* memory);

State duckdb_prepare(Connection* connection, const char* sql, Prepared** prepared);
const char* duckdb_prepare_error(Prepared* prepared);
Index duckdb_prepared_statement_column_count(Prepared* prepared);
char* duckdb_prepared_statement_column_name(Prepared* prepared, Index column);
LogicalType* duckdb_prepared_statement_column_logical_type(Prepared* prepared, Index column);
State duckdb_bind_parameter_index(Prepared* prepared, Index* index, const char* name);
State duckdb_bind_varchar_length(Prepared* prepared, Index index, const char* text, Index length);
State duckdb_execute_prepared_streaming(Prepared* prepared, Result* result);
void duckdb_destroy_prepare(Prepared** prepared);
const char* duckdb_result_error(Result* result);
Chunk* duckdb_fetch_chunk(Result result);
void duckdb_destroy_result(Result* result);

Index duckdb_data_chunk_get_size(Chunk* chunk);
Index duckdb_data_chunk_get_column_count(Chunk* chunk);
Vector* duckdb_data_chunk_get_vector(Chunk* chunk, Index column);
void duckdb_destroy_data_chunk(Chunk** chunk);
LogicalType* duckdb_vector_get_column_type(Vector* vector);
void* duckdb_vector_get_data(Vector* vector);
std::uint64_t* duckdb_vector_get_validity(Vector* vector);
void duckdb_vector_ensure_validity_writable(Vector* vector);
void duckdb_validity_set_row_validity(std::uint64_t* validity, Index row, bool valid);
void duckdb_vector_assign_string_element_len(Vector* vector, Index row, const char* text, Index length);
std::uint32_t duckdb_string_t_length(String text);
const char* duckdb_string_t_data(String* text);
Vector* duckdb_list_vector_get_child(Vector* vector);
Index duckdb_list_vector_get_size(Vector* vector);
State duckdb_list_vector_reserve(Vector* vector, Index capacity);
State duckdb_list_vector_set_size(Vector* vector, Index size);
Vector* duckdb_struct_vector_get_child(Vector* vector, Index field);

LogicalType* duckdb_create_logical_type(TypeId id);
LogicalType* duckdb_create_decimal_type(std::uint8_t precision, std::uint8_t scale);
LogicalType* duckdb_create_list_type(LogicalType* element);
LogicalType* duckdb_create_struct_type(LogicalType** fields, const char** names, Index count);
TypeId duckdb_get_type_id(LogicalType* type);
std::uint8_t duckdb_decimal_width(LogicalType* type);
std::uint8_t duckdb_decimal_scale(LogicalType* type);
Index duckdb_struct_type_child_count(LogicalType* type);
char* duckdb_struct_type_child_name(LogicalType* type, Index field);
LogicalType* duckdb_struct_type_child_type(LogicalType* type, Index field);
LogicalType* duckdb_list_type_child_type(LogicalType* type);
LogicalType* duckdb_array_type_child_type(LogicalType* type);
void duckdb_destroy_logical_type(LogicalType** type);

Function* duckdb_create_scalar_function();
void duckdb_scalar_function_set_name(Function* function, const char* name);
void duckdb_scalar_function_set_varargs(Function* function, LogicalType* type);
void duckdb_scalar_function_set_return_type(Function* function, LogicalType* type);
void duckdb_scalar_function_set_special_handling(Function* function);
void duckdb_scalar_function_set_extra_info(Function* function, void* info, void (*destroy)(void*));
void duckdb_scalar_function_set_function(Function* function, void (*run)(FunctionCall*, Chunk*, Vector*));
State duckdb_register_scalar_function(Connection* connection, Function* function);
void duckdb_destroy_scalar_function(Function** function);
void* duckdb_scalar_function_get_extra_info(FunctionCall* call);
void duckdb_scalar_function_set_error(FunctionCall* call, const char* message);
}

template <typename T, void (*destroy)(T**)>
struct Release {
  void operator()(T* handle) const { destroy(&handle); }
};
template <typename T, void (*destroy)(T**)>
using Owned = std::unique_ptr<T, Release<T, destroy>>;
using OwnedType = Owned<LogicalType, duckdb_destroy_logical_type>;

// Copies a string that DuckDB allocated, and frees it.
inline std::string take_string(char* text) {
  const std::unique_ptr<char, decltype(&duckdb_free)> owner(text, duckdb_free);
  return text;
}

}  // namespace sluice::proxy::embedded::duck
