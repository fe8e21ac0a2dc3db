#include "grammar/parse.h"
#include "grammar/text.h"
#include "proxy/embedded/embedded.h"
#include "proxy/embedded/values/error.h"
#include "proxy/embedded/values/type.h"
#include "proxy/paths.h"

namespace sluice::proxy {
namespace {

using policy::Setting;

policy::ObjectName read_table_name(const Setting& table) {
  const auto name = sql::parse_name(table.key());
  if (!name || name->parts.size() != 3) table.fail("a table's name has three parts, such as main.sales.orders");
  return {sql::lower_case(name->parts[0]), sql::lower_case(name->parts[1]), sql::lower_case(name->parts[2])};
}

void read_column(const Setting& column, FileTable& table) {
  if (const auto comment = column.is_mapping() ? column.find("comment") : column)
    table.column_comments[column.key()] = comment->text();
  const auto type = column.is_mapping() ? column.find("type") : std::nullopt;
  if (!type) return;
  try {
    if (embedded::type_from(type->text()).kind > embedded::Kind::timestamp) throw embedded::Unsupported("nested");
  } catch (const std::runtime_error&) {
    type->fail("expected a plain Databricks type, such as STRING, INT, DECIMAL(10,2) or DATE");
  }
  table.column_types[column.key()] = type->text();
}

void read_csv_options(const Setting& csv, FileTable& table) {
  constexpr std::pair<const char*, const char*> texts[] = {{"delimiter", "delim"},
                                                           {"quote", "quote"},
                                                           {"escape", "escape"},
                                                           {"comment", "comment"},
                                                           {"null_text", "nullstr"},
                                                           {"encoding", "encoding"},
                                                           {"decimal_separator", "decimal_separator"},
                                                           {"thousands_separator", "thousands"},
                                                           {"date_format", "dateformat"},
                                                           {"timestamp_format", "timestampformat"}};
  for (const auto& [key, option] : texts) {
    if (const auto value = csv.find(key)) table.csv_options[option] = value->text();
  }
  if (const auto header = csv.find("header")) table.csv_options["header"] = header->flag() ? "true" : "false";
  if (const auto skip = csv.find("skip_rows"))
    table.csv_options["skip"] = skip->text() == "0" ? "0" : std::to_string(skip->count());
}

FileTable read_table(const Setting& setting, const std::filesystem::path& folder) {
  FileTable table{read_table_name(setting), read_path(setting.is_mapping() ? setting.at("path") : setting, folder)};
  if (!setting.is_mapping()) return table;
  if (const auto format = setting.find("format"))
    table.format = static_cast<FileFormat>(format->one_of({"parquet", "csv", "json"}));
  if (const auto comment = setting.find("comment")) table.comment = comment->text();
  for (const Setting& column : setting.entries_of("columns")) read_column(column, table);
  if (const auto csv = setting.find("csv")) read_csv_options(*csv, table);
  return table;
}

}  // namespace

EmbeddedSettings read_embedded_settings(const Setting& warehouse, bool demo, const std::filesystem::path& folder) {
  EmbeddedSettings settings{demo};
  if (const auto memory = warehouse.find("memory")) {
    settings.memory_bytes = memory->bytes();
    if (settings.memory_bytes < 32'000'000) memory->fail("DuckDB needs at least 32MB");
  }
  if (demo) return settings;
  for (const Setting& database : warehouse.entries_of("databases")) {
    settings.databases.push_back({sql::lower_case(database.key()), read_path(database, folder)});
  }
  for (const Setting& table : warehouse.entries_of("tables")) settings.tables.push_back(read_table(table, folder));
  if (settings.databases.empty() && settings.tables.empty())
    warehouse.fail("list what to serve, under `tables` or `databases`");
  return settings;
}

}  // namespace sluice::proxy
