// Folders named key=value give columns, typed as Spark types them. DuckDB's own guess fails on a NULL partition.
#include "proxy/embedded/files/files.h"
#include "proxy/embedded/values/calendar.h"
#include "proxy/embedded/values/number.h"

namespace sluice::proxy::embedded {
namespace {

Type partition_type(std::string_view text) {
  if (text == "__HIVE_DEFAULT_PARTITION__") return Kind::null;
  if (const auto whole = parse_integer(text)) return in_range(*whole, Kind::integer) ? Kind::integer : Kind::bigint;
  if (text.contains('.') && parse_decimal(text)) return Kind::double_;
  return parse_date(text).transform(date_text) == text ? Kind::date : Kind::string;
}

Type wider_partition_type(const Type& one, const Type& other) {
  const bool agree = one == other || one.is(Kind::null) || other.is(Kind::null) ||
                     (one.is_numeric() && other.is_numeric() && !(one.is(Kind::bigint) && other.is_floating()) &&
                      !(other.is(Kind::bigint) && one.is_floating()));
  return agree ? *common_type(one, other) : Kind::string;
}

}  // namespace

std::string partition_options(const FileTable& table, const std::vector<std::filesystem::path>& files) {
  const auto root = std::filesystem::absolute(table.path).lexically_normal();
  std::map<std::string, Type> types;
  std::map<std::string, std::size_t> counts;
  for (const auto& file : files) {
    for (const auto& folder : file.lexically_relative(root).parent_path()) {
      const std::string name = folder.string(), key = name.substr(0, name.find('='));
      if (key == name) continue;
      types[key] = wider_partition_type(types[key], partition_type(name.substr(key.size() + 1)));
      ++counts[key];
    }
  }
  if (types.empty()) return ", hive_partitioning = false";
  // Only the folders inside the table's own count, but DuckDB reads the whole path.
  if (root.string().contains('=')) throw std::runtime_error("the path of a partitioned folder cannot hold '=' itself");
  std::vector<std::vector<std::string>> columns;
  for (const auto& [key, type] : types) {
    if (counts[key] != files.size()) throw std::runtime_error("only some of its files are in a folder " + key + "=...");
    columns.push_back({key, storage_of(type.is(Kind::null) ? Kind::string : type)});
  }
  return ", hive_partitioning = true, hive_types = " + struct_sql(columns);
}

}  // namespace sluice::proxy::embedded
