#include "proxy/embedded/files/files.h"

namespace sluice::proxy::embedded {
namespace {

// A smaller file is read whole to find its columns' types; of a larger one, only the start.
constexpr std::uintmax_t max_sniffed_bytes = 20'000'000;

using Options = std::map<std::string, std::string>;

std::string options_sql(const Options& options) {
  return joined(options, "",
                [](const auto& option) { return ", " + option.first + " = " + engine_string(option.second); });
}

}  // namespace

std::string csv_reader(const FileTable& table, const std::filesystem::path& file, const std::string& more_options,
                       Connection& connection) {
  Options options = table.csv_options;
  options.insert({{"quote", "\""}, {"comment", ""}, {"header", "true"}});
  std::vector<std::vector<std::string>> stated;
  for (const auto& [name, type] : table.column_types) stated.push_back({name, storage_of(type_from(type))});
  const std::string path = engine_string(file.string());
  connection.run("CREATE OR REPLACE TEMP TABLE sniffed AS FROM sniff_csv(" + path + options_sql(options) +
                 (stated.empty() ? "" : ", types = " + struct_sql(stated)) +
                 (std::filesystem::file_size(file) <= max_sniffed_bytes ? ", sample_size = -1)" : ")"));
  const auto found =
      connection.texts("SELECT Delimiter, Escape, SkipRows::VARCHAR, DateFormat, TimestampFormat FROM sniffed", 5)
          .at(0);
  const auto columns =
      connection.texts("SELECT name, type FROM (SELECT unnest(Columns, recursive := true) FROM sniffed)", 2);
  options.insert(
      {{"delim", found[0]}, {"escape", found[1] == "(empty)" ? options["quote"] : found[1]}, {"skip", found[2]}});
  if (!found[3].empty()) options.emplace("dateformat", found[3]);
  if (!found[4].empty()) options.emplace("timestampformat", found[4]);
  return "read_csv(" + path + options_sql(options) + ", auto_detect = false, columns = " + struct_sql(columns) +
         more_options + ")";
}

}  // namespace sluice::proxy::embedded
