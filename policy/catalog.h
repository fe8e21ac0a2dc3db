// What a warehouse says of its objects. Names are in lower case, except those of columns.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace sluice::policy {

// Completes names that have fewer than three parts.
struct Namespace {
  std::string catalog;
  std::string schema;
};

// A table, view or user function.
struct ObjectName {
  std::string catalog;
  std::string schema;
  std::string name;

  auto operator<=>(const ObjectName&) const = default;
};
std::string dotted(const ObjectName& name);  // For people and records; a part with odd characters is in backticks.
std::string quoted(const ObjectName& name);  // For SQL.

struct ColumnInfo {
  std::string name;
  std::string type;  // In Databricks' spelling: "DECIMAL(10,2)", "ARRAY<STRING>".
  bool nullable = true;
  std::string comment;
  std::optional<int> partition_index;
};
struct ForeignKey {
  std::vector<std::string> columns;
  ObjectName parent;
  std::vector<std::string> parent_columns;
};

// What the body of a view or function reads.
struct Dependencies {
  std::vector<ObjectName> tables;
  std::vector<ObjectName> functions;
  bool reaches_outside = false;  // It uses a connection or a credential.
};

struct TableInfo {
  ObjectName name;
  std::string kind;  // Unity Catalog's table_type: "MANAGED", "EXTERNAL", "VIEW", "METRIC_VIEW", ...
  std::string comment;
  std::vector<ColumnInfo> columns;
  std::vector<std::string> primary_key;
  std::vector<ForeignKey> foreign_keys;
  std::optional<std::uint64_t> approximate_rows;
  std::optional<Dependencies> dependencies;  // Absent means unknown, not none.
};
struct FunctionInfo {
  ObjectName name;
  std::optional<Dependencies> dependencies;
};

// The facts that one decision rests on. A null entry is an object that the warehouse does not have.
struct CatalogFacts {
  std::map<ObjectName, std::shared_ptr<const TableInfo>> tables;
  std::map<ObjectName, std::shared_ptr<const FunctionInfo>> functions;
};

}  // namespace sluice::policy
