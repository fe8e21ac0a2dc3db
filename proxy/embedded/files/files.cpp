#include "proxy/embedded/files/files.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <format>
#include <fstream>
#include <future>
#include <ranges>
#include <set>
#include <utility>

#include "grammar/text.h"
#include "proxy/cores.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t memory_for_each_opener = 256 << 20;

std::optional<FileFormat> format_of(fs::path file) {
  if (is_compressed(file)) file = file.stem();
  const std::string ending = sql::lower_case(file.extension().string());
  if (ending == ".parquet") return FileFormat::parquet;
  if (ending == ".csv" || ending == ".tsv") return FileFormat::csv;
  if (ending == ".json" || ending == ".jsonl" || ending == ".ndjson") return FileFormat::json;
  return std::nullopt;
}

// As Spark does, it passes over names that start with a dot or an underscore.
std::vector<fs::path> files_of(const FileTable& table) {
  const fs::path root = fs::absolute(table.path).lexically_normal();
  if (!fs::exists(root)) throw std::runtime_error("there is no file or folder " + root.string());
  if (!fs::is_directory(root)) return {root};
  if (fs::exists(root / "_delta_log"))
    throw std::runtime_error("it is a Delta table, whose files also hold deleted rows; export it as Parquet");
  std::vector<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(root); entry != fs::recursive_directory_iterator(); ++entry) {
    if (entry->path().filename().string().find_first_of("._") == 0) {
      entry.disable_recursion_pending();
    } else if (entry->is_symlink()) {
      throw std::runtime_error(entry->path().string() + " is a link, which could lead out of the folder");
    } else if (entry->is_regular_file()) {
      files.push_back(entry->path());
    }
  }
  if (files.empty()) throw std::runtime_error("the folder " + root.string() + " holds no files");
  std::ranges::sort(files);
  return files;
}

std::string list_sql(const std::vector<fs::path>& files) {
  return "[" + joined(files, ", ", [](const fs::path& file) { return engine_string(file.string()); }) + "]";
}

// DuckDB reads a timestamp alike whether Parquet says that it has no zone, or says nothing, as Spark's own files do.
std::set<std::string> zoneless_columns(const std::string& files, Connection& connection) {
  std::set<std::string> zoneless;
  std::string column;
  std::int64_t columns_left = 0, parts_left = 0;
  // Each file's schema is a tree, listed from its root.
  for (const auto& row :
       connection.texts("SELECT name, num_children::VARCHAR, logical_type FROM parquet_schema(" + files + ")", 3)) {
    const std::int64_t children = parse_integer(row[1]).value_or(0);
    if (parts_left > 0) {
      parts_left += children - 1;
    } else if (columns_left-- > 0) {
      column = sql::fold_case(row[0]);
      parts_left = children;
    } else {
      columns_left = children;
    }
    if (row[2].starts_with("TimestampType(isAdjustedToUTC=0")) zoneless.insert(column);
  }
  return zoneless;
}

// Every record is read, so that no field is missed.
std::string json_reader(const std::string& arguments, const fs::path& first_file, Connection& connection) {
  // As in Spark, text that looks like a date or a UUID stays text, and so does a field of mixed types.
  const std::string as_text =
      R"(regexp_replace(column_type, '\b(JSON|UUID|DATE|TIME|TIMESTAMP[A-Z_ ]*)([,)[]|$)', 'VARCHAR\2', 'g'))";
  const auto columns = connection.texts(
      "SELECT column_name, " + as_text + " FROM (DESCRIBE FROM read_json(" + arguments + ", sample_size = -1))", 2);
  std::map<std::string, std::string> renamed;
  for (const auto& column : columns) {
    // DuckDB would call the second one name_1, and then find no such field.
    if (const auto twin = renamed.find(sql::fold_case(column[0]));
        twin != renamed.end() && twin->second + "_1" != column[0])
      throw std::runtime_error("the field " + twin->second + " is also written in another letter case");
    renamed[sql::fold_case(column[0]) + "_1"] = column[0];
  }
  std::string reader = "read_json(" + arguments + ", columns = " + struct_sql(columns) + ")";
  // Behind a byte order mark, DuckDB takes an array of records for one value.
  const bool is_one_array = std::ifstream(first_file).get() == 0xEF && columns[0][0] == "json" &&
                            columns[0][1].starts_with("STRUCT(") && columns[0][1].ends_with(")[]");
  return is_one_array ? "(SELECT unnest(json, max_depth := 2), * EXCLUDE (json) FROM " + reader + ")" : reader;
}

// A view costs as much as reading the table's columns does, and most of many tables are never used.
std::function<void()> run_once(const Database& database, std::string sql) {
  struct Pending {
    std::string sql;
    std::mutex mutex;
  };
  return [&database, pending = std::make_shared<Pending>(std::move(sql))] {
    const std::scoped_lock lock(pending->mutex);
    try {
      if (!pending->sql.empty()) Connection(database).run(pending->sql);
    } catch (const EngineError& error) {
      fail_to_read(error.what());
    }
    pending->sql.clear();
  };
}

class Opener {
 public:
  // The number keeps its names in DuckDB apart from other openers'.
  Opener(const Database& database, std::size_t number) : database_(database), connection_(database), number_(number) {
    // Its queries are small, and would take longer to optimise than to run.
    connection_.run("PRAGMA disable_optimizer");
  }

  Contents result() && { return std::move(contents_); }

  void add(const FileTable& table) {
    const std::vector<fs::path> files = files_of(table);
    const auto format = table.format ? table.format : format_of(files.front());
    for (const fs::path& file : files) {
      if (!format || (!table.format && format_of(file) != format)) {
        throw std::runtime_error("the ending of " + file.string() +
                                 " does not show its format; set `format`, or move the file");
      }
      if (file.string().find_first_of("*?[") != std::string::npos)
        throw std::runtime_error("DuckDB would read " + file.string() + " as a pattern; rename it");
      contents_.files.push_back(file.string());
      contents_.file_bytes += fs::file_size(file);
    }
    if (format != FileFormat::csv && !(table.csv_options.empty() && table.column_types.empty())) {
      throw std::runtime_error("`csv` and a column's `type` apply to CSV files only");
    }
    const auto zoneless =
        format == FileFormat::parquet ? zoneless_columns(list_sql(files), connection_) : std::set<std::string>();
    policy::TableInfo info =
        serve({table.name, "EXTERNAL", table.comment}, reader_of(table, *format, files),
              [&](const std::string& column) { return zoneless.contains(sql::fold_case(column)); });
    for (const auto& [name, comment] : table.column_comments) column_named(info, name).comment = comment;
    publish(std::move(info));
  }

  // DuckDB's own catalog is `main`, so each file is attached under a name of ours.
  void add(const DatabaseFile& database) {
    if (!fs::is_regular_file(database.path)) throw std::runtime_error("there is no file " + database.path.string());
    contents_.file_bytes += fs::file_size(database.path);
    const std::string alias = new_name("attached");
    connection_.run("ATTACH " + engine_string(fs::absolute(database.path).string()) + " AS " + alias +
                    " (TYPE duckdb, READ_ONLY)");
    const std::string here = " WHERE database_name = '" + alias + "'";
    std::map<std::pair<std::string, std::string>, policy::TableInfo> tables;
    for (const auto& row : connection_.texts(
             "SELECT schema_name, table_name, 'MANAGED', comment, estimated_size::VARCHAR FROM duckdb_tables()" + here +
                 " UNION ALL SELECT schema_name, view_name, 'VIEW', comment, NULL FROM duckdb_views()" + here,
             5)) {
      policy::TableInfo info{{database.catalog, sql::lower_case(row[0]), sql::lower_case(row[1])}, row[2], row[3]};
      if (!row[4].empty()) info.approximate_rows = std::stoull(row[4]);
      try {
        tables[{row[0], row[1]}] = serve(info, alias + "." + engine_name(row[0]) + "." + engine_name(row[1]),
                                         [](const std::string&) { return true; });
      } catch (const EngineError& error) {
        if (info.kind != "VIEW") throw;
        spdlog::warn("The view {} is left out: {}", policy::dotted(info.name), error.what());
      }
    }
    for (const auto& row : connection_.texts("SELECT schema_name, table_name, column_index::VARCHAR, comment, "
                                             "is_nullable::VARCHAR FROM duckdb_columns()" +
                                                 here,
                                             5)) {
      const auto table = tables.find({row[0], row[1]});
      if (table == tables.end()) continue;
      policy::ColumnInfo& column = table->second.columns.at(std::stoul(row[2]) - 1);
      column.comment = row[3];
      column.nullable = row[4] != "false";
    }
    for (const auto& row :
         connection_.texts("SELECT schema_name, table_name, unnest(constraint_column_names) FROM duckdb_constraints()" +
                               here + " AND constraint_type = 'PRIMARY KEY'",
                           3)) {
      tables.at({row[0], row[1]}).primary_key.push_back(row[2]);
    }
    for (auto& [name, info] : tables) publish(std::move(info));
  }

 private:
  static policy::ColumnInfo& column_named(policy::TableInfo& table, const std::string& name) {
    const auto found = std::ranges::find(table.columns, sql::fold_case(name),
                                         [](const policy::ColumnInfo& column) { return sql::fold_case(column.name); });
    if (found != table.columns.end()) return *found;
    throw std::runtime_error("it has no column " + name + "; its columns are " +
                             joined(table.columns, ", ", std::mem_fn(&policy::ColumnInfo::name)));
  }

  std::string new_name(std::string_view kind) { return std::format("{}_{}_{}", kind, number_, ++names_); }

  std::string reader_of(const FileTable& table, FileFormat format, const std::vector<fs::path>& files) {
    const std::string partitions = partition_options(table, files);
    if (format == FileFormat::csv) {
      return "(" +
             joined(files, " UNION ALL BY NAME ",
                    [&](const fs::path& file) {
                      const CsvReader reader = csv_reader(table, file, partitions, connection_);
                      checks_.push_back(reader.check);
                      return "FROM " + reader.sql;
                    }) +
             ")";
    }
    const std::string list = list_sql(files) + ", union_by_name = true" + partitions;
    if (format == FileFormat::parquet) return "read_parquet(" + list + ")";
    return json_reader(list, files.front(), connection_);
  }

  policy::TableInfo serve(policy::TableInfo info, const std::string& source,
                          const std::function<bool(const std::string&)>& is_zoneless) {
    StoredTable table{.source = new_name("served"), .before_use = std::exchange(checks_, {}), .is_file = true};
    std::vector<std::string> items;
    for (const auto& [name, type] : connection_.columns_of("FROM " + source)) {
      const Conformed column =
          conform(engine_name(name), type.get(), is_zoneless(name) ? Kind::timestamp_ntz : Kind::timestamp);
      items.push_back(column.sql);
      table.types.push_back(column.type);
      info.columns.push_back({name, name_of(column.type)});
    }
    table.before_use.push_back(
        run_once(database_, "CREATE VIEW " + table.source + " AS SELECT " + joined(items) + " FROM " + source));
    if (!contents_.tables.emplace(info.name, std::move(table)).second)
      throw std::runtime_error(policy::dotted(info.name) + " is served twice");
    return info;
  }

  void publish(policy::TableInfo info) {
    StoredTable& table = contents_.tables.at(info.name);
    table.info = std::make_shared<policy::TableInfo>(std::move(info));
  }

  const Database& database_;
  Connection connection_;
  std::size_t number_;
  Contents contents_;
  std::vector<std::function<void()>> checks_;  // For the table that is being added.
  int names_ = 0;
};

std::string key_of(const DatabaseFile& database) { return "warehouse.databases." + database.catalog; }
std::string key_of(const FileTable& table) { return "warehouse.tables." + policy::dotted(table.name); }

Contents open_all(const auto& sources, const Database& engine, std::size_t number) {
  Opener opener(engine, number);
  for (const auto& source : sources) {
    try {
      opener.add(source);
    } catch (const std::runtime_error& error) {
      // What follows DuckDB's cause is advice on options that only DuckDB has.
      const std::string_view cause = error.what();
      const auto end = std::min({cause.find("\nPossible"), cause.find("\nThe search space"), cause.find("\n\n")});
      throw policy::ConfigError(key_of(source) + ": " + std::string(cause.substr(0, end)));
    }
  }
  return std::move(opener).result();
}

}  // namespace

bool is_compressed(const fs::path& file) { return file.extension() == ".gz" || file.extension() == ".zst"; }

void fail_to_read(std::string_view cause) {
  spdlog::warn("A table's file cannot be read: {}", cause);
  throw SqlError("FAILED_READ_FILE", "A file behind one of the tables cannot be read. Sluice's log has the cause.");
}

std::string struct_sql(const std::vector<std::vector<std::string>>& pairs) {
  return "{" +
         joined(pairs, ", ", [](const auto& pair) { return engine_string(pair[0]) + ": " + engine_string(pair[1]); }) +
         "}";
}

// Checking a CSV file takes milliseconds, so each core opens a share of the tables.
Contents open_files(const EmbeddedSettings& settings, const Database& engine) {
  const std::size_t threads =
      std::max<std::size_t>(1, std::min<std::uint64_t>(cores(), settings.memory_bytes / memory_for_each_opener));
  std::vector<std::future<Contents>> shares;
  shares.push_back(std::async(std::launch::deferred, [&] { return open_all(settings.databases, engine, 0); }));
  for (const auto tables : settings.tables | std::views::chunk(settings.tables.size() / threads + 1)) {
    shares.push_back(std::async(
        std::launch::async, [&engine, tables, number = shares.size()] { return open_all(tables, engine, number); }));
  }
  Contents all;
  for (std::future<Contents>& share : shares) {
    Contents part = share.get();
    all.tables.merge(part.tables);
    if (!part.tables.empty()) {
      const std::string name = policy::dotted(part.tables.begin()->first);
      throw policy::ConfigError("warehouse.tables." + name + ": " + name + " is served twice");
    }
    all.files.append_range(part.files);
    all.file_bytes += part.file_bytes;
  }
  if (all.tables.empty()) throw policy::ConfigError("warehouse.databases: the files hold no tables");
  const policy::ObjectName& first = all.tables.begin()->first;
  all.default_namespace = {first.catalog, first.schema};
  return all;
}

}  // namespace sluice::proxy::embedded
