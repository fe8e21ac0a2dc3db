// The user's own files as tables. They are read in place, at each query.
#pragma once

#include "proxy/embedded/contents.h"
#include "proxy/embedded/embedded.h"

namespace sluice::proxy::embedded {

// Throws a policy::ConfigError that names the table and the cause.
Contents open_files(const EmbeddedSettings& settings, const Database& engine);

bool is_compressed(const std::filesystem::path& file);
// {'name': 'TYPE', ...}, as DuckDB's readers take their columns.
std::string struct_sql(const std::vector<std::vector<std::string>>& pairs);

// Logs the cause, which may hold a path, and throws an error that does not.
[[noreturn]] void fail_to_read(std::string_view cause);

// csv.cpp
struct CsvReader {
  std::string sql;  // Reads the file in the way that was found to fit it, without guessing again.
  std::function<void()> check;
};
CsvReader csv_reader(const FileTable& table, const std::filesystem::path& file, const std::string& more_options,
                     Connection& connection);

// partitions.cpp. The options of DuckDB's readers that make columns of folders named key=value.
std::string partition_options(const FileTable& table, const std::vector<std::filesystem::path>& files);

// stored_types.cpp
struct Conformed {
  Type type;
  std::string sql;
};
// The Databricks type for a DuckDB value, and SQL that stores it as storage_of(type) says.
Conformed conform(const std::string& sql, duck::LogicalType* type, Kind plain_timestamp);

}  // namespace sluice::proxy::embedded
