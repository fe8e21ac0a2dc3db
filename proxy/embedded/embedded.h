// The warehouse inside Sluice: DuckDB on the demo data or on the user's own files, giving Databricks' answers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "policy/catalog.h"
#include "policy/setting.h"

namespace sluice::proxy {

class Warehouse;

enum class FileFormat { parquet, csv, json };

// A file, or a folder of files, that is served as one table.
struct FileTable {
  policy::ObjectName name;
  std::filesystem::path path;
  std::optional<FileFormat> format;  // Absent: by the files' endings.
  std::string comment;
  std::map<std::string, std::string> column_comments;
  std::map<std::string, std::string> column_types;  // For CSV, in Databricks' spelling.
  std::map<std::string, std::string> csv_options;   // By the names of DuckDB's reader.

  bool operator==(const FileTable&) const = default;
};

// A DuckDB file that is served as one catalog.
struct DatabaseFile {
  std::string catalog;
  std::filesystem::path path;

  bool operator==(const DatabaseFile&) const = default;
};

struct EmbeddedSettings {
  bool demo = false;
  std::uint64_t memory_bytes = 2'000'000'000;
  std::vector<DatabaseFile> databases;
  std::vector<FileTable> tables;

  bool operator==(const EmbeddedSettings&) const = default;
};

// Opens no file. Relative paths start at `folder`.
EmbeddedSettings read_embedded_settings(const policy::Setting& warehouse, bool demo,
                                        const std::filesystem::path& folder);

// Throws a policy::ConfigError that names the cause if a listed file cannot be served.
std::unique_ptr<Warehouse> open_embedded_warehouse(const EmbeddedSettings& settings);

}  // namespace sluice::proxy
