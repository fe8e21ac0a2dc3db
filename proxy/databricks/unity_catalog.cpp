#include "proxy/databricks/unity_catalog.h"

#include <ranges>

#include "grammar/text.h"
#include "proxy/databricks/dependencies.h"
#include "proxy/databricks/values.h"

namespace sluice::proxy::databricks {
namespace {

using namespace std::chrono_literals;
using policy::ObjectName;

constexpr Clock::duration lifetime = 30s;
const std::string root = "/api/2.1/unity-catalog";

// Unity Catalog has no name with these in it, and a dot would make one name read as another.
bool can_exist(const ObjectName& name) {
  return std::ranges::none_of(name.catalog + name.schema + name.name,
                              [](unsigned char c) { return c <= ' ' || c == '.' || c == '/' || c == 0x7F; });
}

std::vector<std::string> texts(const json::value& parent, std::string_view pointer) {
  std::vector<std::string> all;
  for (const json::value& item : items(parent, pointer)) all.push_back(text(item, ""));
  return all;
}

std::vector<policy::ColumnInfo> columns_of(const json::value& table) {
  std::multimap<std::uint64_t, policy::ColumnInfo> by_position;
  for (const json::value& column : items(table, "/columns")) {
    by_position.emplace(count(column, "/position").value_or(0),
                        policy::ColumnInfo{.name = text(column, "/name"),
                                           .type = type_of(column),
                                           .nullable = field(column, "/nullable") != false,
                                           .comment = text(column, "/comment"),
                                           .partition_index = count(column, "/partition_index")});
  }
  return std::ranges::to<std::vector>(by_position | std::views::values | std::views::as_rvalue);
}

policy::TableInfo table_from(const json::value& table, const ObjectName& name) {
  policy::TableInfo info{
      .name = name,
      .kind = text(table, "/table_type"),
      .comment = text(table, "/comment"),
      .columns = columns_of(table),
      .approximate_rows = count(table, "/properties/spark.sql.statistics.numRows"),
      .dependencies = dependencies_of(field(table, "/view_dependencies"), text(table, "/view_definition"))};
  for (const json::value& constraint : items(table, "/table_constraints")) {
    if (auto key = texts(constraint, "/primary_key_constraint/child_columns"); !key.empty()) info.primary_key = key;
    const json::value& foreign = field(constraint, "/foreign_key_constraint");
    if (const auto parent = object_named(text(foreign, "/parent_table"))) {
      info.foreign_keys.push_back({texts(foreign, "/child_columns"), *parent, texts(foreign, "/parent_columns")});
    }
  }
  return info;
}

policy::FunctionInfo function_from(const json::value& function, const ObjectName& name) {
  const std::string definition = text(function, "/routine_definition");
  policy::FunctionInfo info{name, dependencies_of(field(function, "/routine_dependencies"), definition)};
  // Databricks leaves out what is empty, so only the body tells no dependencies from unknown ones.
  if (!info.dependencies && text(function, "/routine_body") == "SQL" && reads_nothing(definition))
    info.dependencies.emplace();
  return info;
}

FunctionSignature signature_from(const json::value& function, const ObjectName& /*name*/) {
  std::multimap<std::uint64_t, ToolParameter> by_position;
  for (const json::value& given : items(function, "/input_params/parameters")) {
    ToolParameter parameter{
        .name = text(given, "/name"), .type = type_of(given), .description = text(given, "/comment")};
    if (std::string usual = text(given, "/parameter_default"); !usual.empty())
      parameter.default_text = std::move(usual);
    parameter.is_optional = parameter.default_text.has_value();
    by_position.emplace(count(given, "/position").value_or(0), std::move(parameter));
  }
  return {.comment = text(function, "/comment"),
          .parameters = std::ranges::to<std::vector>(by_position | std::views::values | std::views::as_rvalue),
          .returns_table = text(function, "/data_type") == "TABLE_TYPE"};
}

// Roughly the memory that each takes.
std::size_t weight(const NamespaceInfo& info) { return sizeof info + info.name.size() + info.comment.size(); }
std::size_t weight(const policy::FunctionInfo& /*function*/) { return 1'000; }
std::size_t weight(const FunctionSignature& signature) { return 1'000 + signature.comment.size(); }
std::size_t weight(const policy::TableInfo& table) {
  std::size_t bytes = sizeof table + table.comment.size();
  for (const auto& column : table.columns) bytes += sizeof column + column.type.size() + column.comment.size();
  return bytes;
}

struct Listing {
  std::string target;
  std::string_view pointer;
  std::string subject;
};

template <typename Item>
Task<Outcome<Fetched<std::vector<Item>>>> fetch_list(Api& api, const Listing& listing, const Errand& errand,
                                                     std::function<Item(const json::value&)> convert) {
  std::vector<Item> all;
  std::size_t bytes = 0;
  const Api::PageReader take = [&](const json::value& page) {
    for (const json::value& item : items(page, listing.pointer)) bytes += weight(all.emplace_back(convert(item)));
  };
  const Persistence persistence{.stop = errand.stop};
  const auto listed = co_await api.get_pages(listing.target, persistence, take);
  if (!listed) co_return std::unexpected(lookup_failure(listed.error(), listing.subject));
  co_return Fetched<std::vector<Item>>{std::make_shared<const std::vector<Item>>(std::move(all)), lifetime, bytes};
}

template <typename Item>
UnityCatalog::Lookup<std::vector<Item>> list(Cache<std::vector<Item>>& cache, Api& api, const Errand& errand,
                                             const Listing& listing, std::function<Item(const json::value&)> convert) {
  return cache.get(listing.target, errand.stop, [&api, &errand, listing, convert = std::move(convert)] {
    return fetch_list(api, listing, errand, convert);
  });
}

template <typename Info>
Task<Outcome<Fetched<Info>>> fetch_object(Api& api, std::string_view collection, const ObjectName& name,
                                          const Errand& errand,
                                          Info (*convert)(const json::value&, const ObjectName&)) {
  if (!can_exist(name)) co_return Fetched<Info>{};
  const std::string full_name = name.catalog + '.' + name.schema + '.' + name.name;
  const Persistence persistence{.stop = errand.stop};
  const ApiResult reply = co_await api.get(root + std::string(collection) + url_encoded(full_name), persistence);
  if (!reply && is_missing(reply.error())) co_return Fetched<Info>{};
  if (!reply) co_return std::unexpected(lookup_failure(reply.error(), policy::dotted(name)));
  // The policy rests on this, so a reply about nothing must not pass for a plain table.
  if (sql::lower_case(text(*reply, "/name")) != name.name) {
    co_return std::unexpected(
        Fault{FaultKind::warehouse, "Databricks' reply is malformed: it is not about " + policy::dotted(name) + "."});
  }
  auto info = std::make_shared<const Info>(convert(*reply, name));
  co_return Fetched<Info>{info, lifetime, weight(*info)};
}

Task<Outcome<Fetched<policy::Namespace>>> fetch_default_namespace(Api& api, const Errand& errand) {
  const Persistence persistence{.stop = errand.stop};
  ApiResult reply = co_await api.get("/api/2.0/settings/types/default_namespace_ws/names/default", persistence);
  std::string catalog = reply ? text(*reply, "/namespace/value") : "";
  // The setting may be unset or closed to this credential; the older place has the name too.
  if (catalog.empty() && (reply || reply.error().status / 100 == 4)) {
    reply = co_await api.get(root + "/current-metastore-assignment", persistence);
    if (reply) catalog = text(*reply, "/default_catalog_name");
  }
  if (!reply && !is_missing(reply.error()) && reply.error().code != "PERMISSION_DENIED") {
    co_return std::unexpected(reply.error().failure);
  }
  if (catalog.empty()) {
    co_return std::unexpected(Fault{FaultKind::warehouse,
                                    "Databricks did not name a default catalog. Whoever runs Sluice must set "
                                    "`warehouse.catalog` and `warehouse.schema`, or with no file DATABRICKS_CATALOG."});
  }
  co_return Fetched<policy::Namespace>{std::make_shared<const policy::Namespace>(sql::lower_case(catalog), "default"),
                                       10min};
}

NamespaceInfo namespace_from(const json::value& item) {
  return {sql::lower_case(text(item, "/name")), text(item, "/comment")};
}

}  // namespace

Failure lookup_failure(const ApiError& error, const std::string& subject) {
  if (is_missing(error)) return Fault{FaultKind::not_found, "Databricks does not have " + subject + "."};
  if (error.code == "PERMISSION_DENIED") {
    return Fault{FaultKind::not_found, "Databricks denies Sluice's credential access to " + subject + "."};
  }
  return error.failure;
}

UnityCatalog::Lookup<policy::Namespace> UnityCatalog::default_namespace(const Errand& errand) {
  return default_namespace_.get("", errand.stop, [this, &errand] { return fetch_default_namespace(api_, errand); });
}

UnityCatalog::Lookup<std::vector<NamespaceInfo>> UnityCatalog::catalogs(const Errand& errand) {
  return list<NamespaceInfo>(namespaces_, api_, errand, {root + "/catalogs?max_results=0", "/catalogs", "the catalogs"},
                             namespace_from);
}

UnityCatalog::Lookup<std::vector<NamespaceInfo>> UnityCatalog::schemas(const std::string& catalog,
                                                                       const Errand& errand) {
  const Listing listing{root + "/schemas?max_results=0&catalog_name=" + url_encoded(catalog), "/schemas",
                        "the catalog " + catalog};
  return list<NamespaceInfo>(namespaces_, api_, errand, listing, namespace_from);
}

UnityCatalog::Lookup<std::vector<policy::TableInfo>> UnityCatalog::tables(const policy::Namespace& schema,
                                                                          const Errand& errand) {
  const Listing listing{root + "/tables?max_results=0&omit_properties=true&omit_username=true&catalog_name=" +
                            url_encoded(schema.catalog) + "&schema_name=" + url_encoded(schema.schema),
                        "/tables", "the schema " + schema.catalog + '.' + schema.schema};
  return list<policy::TableInfo>(table_lists_, api_, errand, listing, [schema](const json::value& table) {
    return table_from(table, {schema.catalog, schema.schema, sql::lower_case(text(table, "/name"))});
  });
}

UnityCatalog::Lookup<policy::TableInfo> UnityCatalog::table(const ObjectName& name, const Errand& errand) {
  return tables_.get(policy::quoted(name), errand.stop,
                     [this, &name, &errand] { return fetch_object(api_, "/tables/", name, errand, table_from); });
}

UnityCatalog::Lookup<policy::FunctionInfo> UnityCatalog::function(const ObjectName& name, const Errand& errand) {
  return functions_.get(policy::quoted(name), errand.stop, [this, &name, &errand] {
    return fetch_object(api_, "/functions/", name, errand, function_from);
  });
}

UnityCatalog::Lookup<FunctionSignature> UnityCatalog::signature(const ObjectName& name, const Errand& errand) {
  return signatures_.get(policy::quoted(name), errand.stop, [this, &name, &errand] {
    return fetch_object(api_, "/functions/", name, errand, signature_from);
  });
}

void UnityCatalog::forget_tables() {
  const auto all = [](const auto&) { return true; };
  tables_.forget_if(all);
  table_lists_.forget_if(all);
}

}  // namespace sluice::proxy::databricks
