#include <algorithm>
#include <array>

#include "grammar/text.h"
#include "policy/judge.h"
#include "policy/name_set.h"
#include "policy/paths.h"

namespace sluice::policy {
namespace {

constexpr auto file_formats =
    std::to_array<std::string_view>({"avro", "binaryfile", "csv", "delta", "json", "orc", "parquet", "text", "xml"});

Finding judge_history(sql::Position at, const std::string& of, Ruling history) {
  if (history) return {};
  return Violation{Rule::history, at, "You may not read earlier versions, changes or streams of " + of + ".",
                   "Query its current rows.", history.clause};
}

// Delta reads name@v1 and name@<digits> as an earlier version, perhaps even inside backticks.
bool has_version_suffix(std::string_view name) {
  const std::string lower = sql::lower_case(name);
  const std::size_t end = lower.find_last_not_of("0123456789");
  if (end == std::string::npos || end + 1 == lower.size()) return false;
  std::string_view before = std::string_view(lower).substr(0, end + 1);
  if (before.ends_with('v')) before.remove_suffix(1);
  return before.ends_with('@') || before.ends_with("%40") || lower.substr(end).starts_with("%40");
}

// Options can add a path, or choose a version, or mean something that is not known here.
Finding judge_options(const TableUse& table) {
  const auto* node = table.source != nullptr ? std::get_if<sql::Table>(&table.source->node) : nullptr;
  if (node == nullptr || (node->options.empty() && !node->credential)) return {};
  return Violation{Rule::file_access, table.at, "Reader options and credentials are not accepted after a table.",
                   "Leave out WITH (...)."};
}

Finding judge_path_table(const TableUse& table, const Access& access) {
  std::vector<std::string>& parts = table.name->parts;
  if (auto finding = judge_path(parts[1], table.at, access)) return finding;
  if (table.source == nullptr || !std::ranges::contains(file_formats, parts[0])) {
    return Violation{Rule::file_access, table.at,
                     "A path can only be read in FROM, in a format such as csv, parquet or delta."};
  }
  if (table.use == Use::history) {
    if (auto finding = judge_history(table.at, "this path", access.on_history())) return finding;
  }
  return judge_options(table);
}

Finding judge_write(const TableUse& table, const Access& access) {
  const Ruling write = table.kind == TableUse::Kind::table ? access.on_writing(table.object) : Ruling();
  if (write) return {};
  if (!access.may_write_anything()) {
    return Violation{Rule::read_only, table.at, "You may only read, and this statement writes.",
                     "Send a query, such as SELECT.", write.clause};
  }
  return Violation{Rule::read_only, table.at, "You may not write to this table."}.by(write.clause);
}

}  // namespace

Violation unreadable(const ObjectName& table, sql::Position at) {
  const std::string hint = "list_tables or SHOW TABLES lists what you may read.";
  if (is_system(table.catalog, table.schema)) {
    return {Rule::system_table, at, "You may not read the system table " + shown(dotted(table)) + ".", hint};
  }
  return {Rule::table, at, "The table " + shown(dotted(table)) + " does not exist, or you may not read it.", hint};
}

Finding judge_path(std::string& path, sql::Position at, const Access& access) {
  // In SQL a path is a glob, and {a,b} or [.] could spell a way out of the prefix.
  const Ruling open = path.find_first_of("{}[]?#,") == std::string::npos ? access.on_opening(path) : Ruling();
  if (!open) {
    return Violation{Rule::file_access, at, "You may not read files at " + shown(path) + ".", "Query a table instead.",
                     open.clause};
  }
  path = *normal_path(path);
  return has_version_suffix(path) ? judge_history(at, "this path", access.on_history()) : Finding();
}

Finding judge_table(const TableUse& table, const Access& access) {
  if (table.use == Use::write) return judge_write(table, access);
  switch (table.kind) {
    case TableUse::Kind::path: return judge_path_table(table, access);
    case TableUse::Kind::misquoted:
      return Violation{Rule::table, table.at, "No table has a dot in its name.",
                       "Quote each part on its own, as in " + shown(quoted(table.object)) + "."};
    case TableUse::Kind::malformed:
      if (table.name != nullptr) {
        return Violation{Rule::table, table.at, "A table's name has at most three parts.",
                         "Write catalog.schema.table."};
      }
      return Violation{Rule::dynamic_sql, table.at, "table_changes needs the name of a table as a plain string.",
                       "Write table_changes('catalog.schema.table', version)."};
    case TableUse::Kind::table: break;
  }
  if (has_version_suffix(table.object.name)) {
    return Violation{Rule::table, table.at, "A version cannot be part of a table's name.",
                     "Put it after the backticks."};
  }
  if (const Ruling read = access.on_reading(table.object); !read)
    return unreadable(table.object, table.at).by(read.clause);
  // Masks and filters are written for today's columns, and need a place in FROM to stand.
  if (table.use == Use::history) {
    const Clause* protection = access.protection_of(table.object);
    const Ruling history = protection != nullptr ? Ruling{false, protection} : access.on_history();
    if (auto finding = judge_history(table.at, shown(dotted(table.object)), history)) return finding;
  }
  if (table.use == Use::read && table.source == nullptr && access.is_protected(table.object)) {
    return Violation{Rule::table, table.at, "The partitions of a masked or filtered table are not listed.",
                     "Use SELECT DISTINCT on the partition columns.", access.protection_of(table.object)};
  }
  return judge_options(table);
}

}  // namespace sluice::policy
