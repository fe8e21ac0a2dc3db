// DuckDB finds out how a CSV file is written. Where its guess could misread the file without an error, we stop and ask.
#include <algorithm>
#include <fstream>
#include <utility>

#include "proxy/embedded/files/files.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {
namespace {

// A smaller file is read whole to find its columns' types; of a larger one, only the first rows.
constexpr std::uintmax_t max_sniffed_bytes = 20'000'000;
constexpr int checked_rows = 20'000;

using Options = std::map<std::string, std::string>;
using NamesAndTypes = std::vector<std::vector<std::string>>;

std::string options_sql(const Options& options) {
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

void check_header(const NamesAndTypes& columns, const Options& found, const Options& stated) {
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

// A question about the texts `v` of one column, as an aggregate that gives a doubtful value or NULL.
struct Doubt {
  std::string sql;
  std::string advice;
};

std::string matches(const std::string& pattern) { return "regexp_full_match(v, '" + pattern + "')"; }

std::string example_if(const std::string& all, const std::string& some = "true") {
  return "CASE WHEN bool_and(" + all + ") THEN min(v) FILTER (" + some + ") END";
}

constexpr const char* set_separators = "set csv.decimal_separator and csv.thousands_separator, or the column's type";

std::vector<Doubt> doubts_about_text() {
  const std::string total = matches(R"((?i)\s*(grand )?(total|sum)s?:?\s*)"), plain = matches("[-+.0-9]+");
  const std::string negative = matches(R"(\([.0-9]+\)|−[.0-9]+|[.0-9]+-)");
  const std::string month = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
  return {
      {example_if(matches(R"([-+]?\d{1,3}([,.\p{Zs}]?\d{3})*([.,]\d+)?)"), matches(R"(.*[,\p{Zs}].*)")),
       std::string("if that is a number, ") + set_separators},
      {example_if(plain + " OR " + negative, negative),
       "write negative numbers as -1.5, or set the column's type to STRING"},
      {example_if("starts_with(v, ' ')"),
       "if a space follows each delimiter, set csv.delimiter to both, such as \", \"; if not, set the column's type"},
      {example_if(plain + " OR " + total, total), "if it starts a row of totals, remove the row"},
      {"CASE WHEN count_if(NOT " + plain + ") = 1 AND count_if(" + plain + ") > 1 AND NOT first(" + plain +
           ") THEN first(v) END",
       "the rest are numbers; remove that row if it gives units, or set csv.null_text or the column's type"},
      {example_if(matches(R"((?i)(\d\d?[-. ]+)" + month + "|" + month + R"([-. ]+\d\d?)[-., ]+(\d\d)?\d\d)")),
       "if that is a date, set csv.date_format, such as %d-%b-%Y for 04-Mar-2026 or %B %d, %Y for March 4, 2026; "
       "if not, set the column's type to STRING"},
  };
}

std::vector<Doubt> doubts_about(const std::string& type, const Options& found, const Options& stated) {
  if (type == "VARCHAR") return doubts_about_text();
  if (type == "BIGINT")
    return {{example_if("true", "contains(lower(v), 'x')"),
             "if that is a code, set the column's type to STRING; if not, to BIGINT"}};
  if (type == "DOUBLE") {
    std::vector<Doubt> doubts{{example_if(matches(R"([-+]?\d+)"), "length(v) > 15"),
                               "a DOUBLE would lose digits; set the column's type to STRING or DECIMAL(38,0)"}};
    if (found.at("delim") == ";" && !stated.contains("decimal_separator")) {
      doubts.push_back({example_if(matches(R"(-?\d{1,3}(\.\d{3})?)"), matches(R"(.*\..*)")),
                        std::string("the point may mark thousands; ") + set_separators});
    }
    return doubts;
  }
  if (type != "DATE" && !type.starts_with("TIMESTAMP")) return {};
  const std::string kind = type == "DATE" ? "date" : "timestamp";
  const auto format = found.find(kind + "format");
  if (format == found.end() || stated.contains(format->first) || format->second.starts_with("%Y")) return {};
  return {{example_if(format->second.contains("%y") ? "true" : matches(R"((0?\d|1[0-2])\D(0?\d|1[0-2])\D.*)")),
           "it can be read in several orders; set csv." + kind + "_format, for example to " + format->second}};
}

std::string reader_sql(const std::string& path, const Options& options, const NamesAndTypes& columns) {
  return "read_csv(" + path + options_sql(options) + ", auto_detect = false, columns = " + struct_sql(columns);
}

void check_values(const FileTable& table, const std::string& path, const Options& found, NamesAndTypes columns,
                  Connection& connection) {
  std::map<std::string, std::vector<std::string>> names_by_type;
  for (std::vector<std::string>& column : columns) {
    if (!table.column_types.contains(column[0])) names_by_type[column[1]].push_back(column[0]);
    column[1] = "VARCHAR";
  }
  for (const auto& [type, names] : names_by_type) {
    const std::vector<Doubt> doubts = doubts_about(type, found, table.csv_options);
    if (doubts.empty()) continue;
    // A row for each cell, since DuckDB takes quadratic time to plan aggregates for each of many columns.
    const std::string cells = "SELECT unnest([" + joined(names, ", ", engine_string) + "]) AS name, unnest([" +
                              joined(names, ", ", [](const std::string& name) { return "t." + engine_name(name); }) +
                              "]) AS v FROM (FROM " + reader_sql(path, found, columns) +
                              ", hive_partitioning = false) LIMIT " + std::to_string(checked_rows) + ") AS t";
    for (const auto& row : connection.texts("SELECT name, " + joined(doubts, ", ", std::mem_fn(&Doubt::sql)) +
                                                " FROM (" + cells + ") GROUP BY name ORDER BY name",
                                            1 + doubts.size())) {
      for (std::size_t i = 0; i < doubts.size(); ++i) {
        if (!row[i + 1].empty())
          throw std::runtime_error("the column " + row[0] + " holds '" + row[i + 1] + "': " + doubts[i].advice);
      }
    }
  }
}

// DuckDB would round 1.5 to fit a column of whole numbers, so those that it has not seen in full are read as text.
std::string rows_sql(const std::string& path, const Options& options, const std::string& more_options,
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

}  // namespace

CsvReader csv_reader(const FileTable& table, const std::filesystem::path& file, const std::string& more_options,
                     Connection& connection) {
  const std::uintmax_t size = std::filesystem::file_size(file);
  if (size == 0) throw std::runtime_error(file.string() + " is empty");
  Options options = table.csv_options;
  options.insert({{"quote", "\""}, {"comment", ""}, {"header", "true"}});
  NamesAndTypes stated;
  for (const auto& [name, type] : table.column_types) stated.push_back({name, storage_of(type_from(type))});
  const std::string path = engine_string(file.string());
  try {
    connection.run("CREATE OR REPLACE TEMP TABLE sniffed AS FROM sniff_csv(" + path + options_sql(options) +
                   (stated.empty() ? "" : ", types = " + struct_sql(stated)) +
                   (size <= max_sniffed_bytes ? ", sample_size = -1)" : ")"));
  } catch (const EngineError& error) {
    if (!std::string_view(error.what()).contains("CSV parsing dialect")) throw;
    throw std::runtime_error(
        file.string() +
        " is not regular CSV: look for mixed line ends, an open quote, or rows with more fields than others");
  }
  const auto found =
      connection.texts("SELECT Delimiter, Escape, SkipRows::VARCHAR, DateFormat, TimestampFormat FROM sniffed", 5)
          .at(0);
  const auto columns =
      connection.texts("SELECT name, type FROM (SELECT unnest(Columns, recursive := true) FROM sniffed)", 2);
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
