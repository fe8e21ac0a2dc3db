// DuckDB finds out how a CSV file is written. Where its guess could misread the file without an error, we stop and ask.
#include <algorithm>
#include <fstream>
#include <ranges>
#include <utility>

#include "proxy/embedded/files/csv_doubts.h"
#include "proxy/embedded/files/files.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {
namespace {

// A smaller file is read whole to find its columns' types; of a larger one, only the first rows.
constexpr std::uintmax_t max_sniffed_bytes = 20'000'000;
constexpr int checked_rows = 20'000;

using NamesAndTypes = std::vector<std::vector<std::string>>;

std::string options_sql(const CsvOptions& options) {
  return joined(options, "",
                [](const auto& option) { return ", " + option.first + " = " + engine_string(option.second); });
}

// A compressed file has no lines to compare, so any change counts.
std::string head_of(const std::filesystem::path& file, std::int64_t lines) {
  std::error_code missing;
  if (is_compressed(file))
    return std::to_string(std::filesystem::last_write_time(file, missing).time_since_epoch().count());
  std::ifstream in(file, std::ios::binary);
  std::string head;
  // Empty lines and comments may stand above the header too.
  for (std::string line; lines > 0 && std::getline(in, line); head += line + '\n') {
    if (line.size() > 1 && !line.starts_with('#')) --lines;
  }
  return head;
}

void check_header(const NamesAndTypes& columns, const CsvOptions& found, const CsvOptions& stated) {
  if (columns.size() == 1 && found.at("delim") != "," && !stated.contains("delim")) {
    throw std::runtime_error("its rows have different numbers of fields; mend them, or set csv.delimiter");
  }
  if (stated.contains("skip") || stated.contains("header")) return;
  // DuckDB calls a column without a name column0, column1 and so on. One may be an index, or follow a last delimiter.
  const auto unnamed = std::ranges::count_if(columns, [&](const auto& column) {
    return column[0].starts_with("column") &&
           parse_integer(column[0].substr(std::string_view("column").size())) == &column - columns.data();
  });
  const auto is_number = [](const auto& column) { return parse_decimal(column[0]).has_value(); };
  if (unnamed > 1 || is_number(columns[0]) || (found.at("skip") != "0" && std::ranges::any_of(columns, is_number))) {
    throw std::runtime_error("line " + std::to_string(*parse_integer(found.at("skip")) + 1) +
                             " does not look like the columns' names; " +
                             "set csv.skip_rows to the number of lines above them, or csv.header to false");
  }
}

std::string reader_sql(const std::string& path, const CsvOptions& options, const NamesAndTypes& columns) {
  return "read_csv(" + path + options_sql(options) + ", auto_detect = false, columns = " + struct_sql(columns);
}

void check_values(const FileTable& table, const std::string& path, const CsvOptions& found, NamesAndTypes columns,
                  Connection& connection) {
  std::vector<std::vector<Doubt>> doubts;
  for (std::vector<std::string>& column : columns) {
    const std::string type = std::exchange(column[1], "VARCHAR");
    doubts.push_back(table.column_types.contains(column[0]) ? std::vector<Doubt>()
                                                            : doubts_about(type, found, table.csv_options));
  }
  std::size_t row = 0;
  connection.query(
      "FROM " + reader_sql(path, found, columns) + ", hive_partitioning = false) LIMIT " + std::to_string(checked_rows),
      {}, std::vector<Type>(columns.size(), Kind::string), [&](RowReader cells) {
        for (std::size_t column = 0; column < columns.size(); ++column) {
          const Value cell = cells[column];
          if (cell.is_null()) continue;
          for (Doubt& doubt : doubts[column]) doubt.weigh({cell.text(), row});
        }
        ++row;
        return true;
      });
  for (const auto& [column, its_doubts] : std::views::zip(columns, doubts)) {
    for (const Doubt& doubt : its_doubts) {
      if (doubt.stands())
        throw std::runtime_error("the column " + column[0] + " holds '" + doubt.example + "': " + doubt.advice);
    }
  }
}

// DuckDB would round 1.5 to fit a column of whole numbers, so those that it has not seen in full are read as text.
std::string rows_sql(const std::string& path, const CsvOptions& options, const std::string& more_options,
                     NamesAndTypes columns, const std::function<bool(const std::string&)>& is_unseen) {
  std::vector<std::string> checked;
  for (std::vector<std::string>& column : columns) {
    if (column[1] == "TIME") column[1] = "VARCHAR";
    if (!(column[1].ends_with("INT") || column[1] == "INTEGER") || !is_unseen(column[0])) continue;
    const std::string name = engine_name(column[0]);
    const std::string whole = "TRY_CAST(" + name + " AS " + std::exchange(column[1], "VARCHAR") + ")";
    checked.push_back("CASE WHEN " + name + " IS NULL OR coalesce(TRY_CAST(" + name + " AS DOUBLE), " + whole +
                      ") = " + whole + " THEN " + whole + " ELSE error(" +
                      engine_string("The CSV column " + column[0] + " holds more than whole numbers; set its type") +
                      ") END AS " + name);
  }
  const std::string reader = reader_sql(path, options, columns) + more_options + ")";
  return checked.empty() ? reader : "(SELECT * REPLACE (" + joined(checked) + ") FROM " + reader + ")";
}

// A row for each column: the file's delimiter, escape, lines to skip and two formats, then the column's name and type.
std::vector<std::vector<std::string>> sniff(const std::filesystem::path& file, const std::string& options,
                                            Connection& connection) {
  try {
    return connection.texts(
        "SELECT Delimiter, Escape, SkipRows::VARCHAR, DateFormat, TimestampFormat, "
        "unnest(Columns, recursive := true) FROM sniff_csv(" +
            engine_string(file.string()) + options + ")",
        7);
  } catch (const EngineError& error) {
    if (!std::string_view(error.what()).contains("CSV parsing dialect")) throw;
    throw std::runtime_error(
        file.string() +
        " is not regular CSV: look for mixed line ends, an open quote, or rows with more fields than others");
  }
}

}  // namespace

CsvReader csv_reader(const FileTable& table, const std::filesystem::path& file, const std::string& more_options,
                     Connection& connection) {
  const std::uintmax_t size = std::filesystem::file_size(file);
  if (size == 0) throw std::runtime_error(file.string() + " is empty");
  CsvOptions options = table.csv_options;
  options.insert({{"quote", "\""}, {"comment", ""}, {"header", "true"}});
  NamesAndTypes stated;
  for (const auto& [name, type] : table.column_types) stated.push_back({name, storage_of(type_from(type))});
  const std::string path = engine_string(file.string());
  const auto sniffed = sniff(file,
                             options_sql(options) + (stated.empty() ? "" : ", types = " + struct_sql(stated)) +
                                 (size <= max_sniffed_bytes ? ", sample_size = -1" : ""),
                             connection);
  const std::vector<std::string>& found = sniffed.at(0);
  NamesAndTypes columns;
  for (const auto& row : sniffed) columns.push_back({row[5], row[6]});
  options.insert(
      {{"delim", found[0]}, {"escape", found[1] == "(empty)" ? options["quote"] : found[1]}, {"skip", found[2]}});
  if (!found[3].empty()) options.emplace("dateformat", found[3]);
  if (!found[4].empty()) options.emplace("timestampformat", found[4]);
  check_header(columns, options, table.csv_options);
  check_values(table, path, options, columns, connection);
  // Columns are read by their place, so other names in the header would put values under the wrong ones.
  const std::int64_t lines = *parse_integer(options["skip"]) + (options["header"] == "true" ? 1 : 0);
  const auto is_unseen = [&](const std::string& name) {
    return size > max_sniffed_bytes || table.column_types.contains(name);
  };
  return {rows_sql(path, options, more_options, columns, is_unseen), [file, lines, head = head_of(file, lines)] {
            if (head_of(file, lines) != head)
              fail_to_read("the header of " + file.string() + " has changed; restart Sluice to read it afresh");
          }};
}

}  // namespace sluice::proxy::embedded
