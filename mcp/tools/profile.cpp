#include "mcp/tools/profile.h"

#include <algorithm>
#include <array>
#include <boost/json/parse.hpp>
#include <boost/json/value_from.hpp>
#include <span>

#include "grammar/print.h"
#include "mcp/tools/families.h"

namespace sluice::mcp {
namespace {

namespace json = boost::json;

constexpr std::size_t max_columns = 250;
constexpr std::size_t max_value_bytes = 200;

std::span<const policy::ColumnInfo> profiled_columns(const policy::TableInfo& table) {
  return std::span(table.columns).first(std::min(table.columns.size(), max_columns));
}

// Spark copies each row once for every distinct count, so a wide table gets fewer rows.
std::size_t row_bound(const policy::TableInfo& table) {
  return 50'000'000 / std::max<std::size_t>(profiled_columns(table).size(), 50);
}

bool is_among(std::span<const std::string_view> families, std::string_view type) {
  return std::ranges::contains(families, type.substr(0, type.find_first_of("(< ")));
}

bool is_text(const policy::ColumnInfo& column) {
  return is_among(std::to_array<std::string_view>({"STRING", "CHAR", "VARCHAR"}), column.type);
}

bool is_ordered(const policy::ColumnInfo& column) {
  static constexpr auto types =
      std::to_array<std::string_view>({"BOOLEAN", "TINYINT", "SMALLINT", "INT", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL",
                                       "DATE", "TIMESTAMP", "TIMESTAMP_NTZ"});
  return is_text(column) || is_among(types, column.type);
}

// Reads a row's cells from left to right.
class Cells {
 public:
  explicit Cells(const proxy::ResultSet& result) : result_(result) {}

  json::value next() {
    json::value value = json::parse(result_.cell_json(0, column_++), {}, {.numbers = json::number_precision::precise});
    if (value.is_string()) value = shortened(value.get_string(), max_value_bytes);
    return value;
  }

 private:
  const proxy::ResultSet& result_;
  std::size_t column_ = 0;
};

}  // namespace

std::string profile_sql(const policy::TableInfo& table) {
  // The aliases explain the row to a caller who has to fetch it with poll_sql_result.
  std::string figures = "count(*) AS `rows scanned`";
  for (const auto& column : profiled_columns(table)) {
    const std::string name = sql::quote_name(column.name);
    const auto add = [&](const std::string& figure, const char* label) {
      figures += ", " + figure + " AS " + sql::quote_name(column.name + label);
    };
    // One character more than is shown tells that a text was cut.
    const auto brief = [&](const std::string& value) {
      return is_text(column) ? "substr(" + value + ", 1, " + std::to_string(max_value_bytes + 1) + ")" : value;
    };
    add("count(" + name + ")", ": not null");
    if (!is_ordered(column)) continue;
    add("count(DISTINCT " + name + ")", ": distinct");
    add(brief("min(" + name + ")"), ": min");
    add(brief("max(" + name + ")"), ": max");
  }
  return "SELECT " + figures + " FROM (SELECT * FROM " + policy::quoted(table.name) + " LIMIT " +
         std::to_string(row_bound(table) + 1) + ") AS scanned";
}

json::object read_profile(const policy::TableInfo& table, const policy::Access& access,
                          const proxy::ResultSet& result) {
  Cells cells(result);
  const auto rows = cells.next().to_number<std::uint64_t>();
  json::array columns;
  for (const auto& column : profiled_columns(table)) {
    const std::uint64_t nulls = rows - cells.next().to_number<std::uint64_t>();
    json::object entry{{"name", column.name}, {"type", column.type}, {"null_fraction", nullptr}};
    if (rows != 0) entry["null_fraction"] = static_cast<double>(nulls) / static_cast<double>(rows);
    if (is_ordered(column)) {
      for (const char* figure : {"distinct_count", "min", "max"}) entry[figure] = cells.next();
    }
    if (const auto mask = access.mask_of(table.name, column.name)) entry["mask"] = policy::name_of(*mask);
    columns.push_back(std::move(entry));
  }

  std::vector<std::string> notes = result.notes();
  const bool approximate = rows > row_bound(table);
  if (approximate) {
    notes.push_back("Approximate: only the first " + std::to_string(rows) +
                    " rows were scanned, and they are not a random sample.");
  }
  if (table.columns.size() > max_columns) {
    notes.push_back("Only the first " + std::to_string(max_columns) + " columns were profiled.");
  }
  json::object profile{{"table", policy::dotted(table.name)},
                       {"row_count", rows},
                       {"approximate", approximate},
                       {"columns", std::move(columns)}};
  if (!notes.empty()) profile["notes"] = json::value_from(notes);
  return profile;
}

}  // namespace sluice::mcp
