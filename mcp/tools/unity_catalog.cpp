// The tools that walk Unity Catalog, answering in Markdown.
#include <algorithm>
#include <boost/json/value.hpp>

#include "grammar/parse.h"
#include "grammar/text.h"
#include "mcp/tools/families.h"
#include "mcp/tools/markdown.h"

namespace sluice::mcp {
namespace {

using markdown::code;
using Namespaces = std::vector<proxy::NamespaceInfo>;

bool flag_argument(const Arguments& arguments, std::string_view name) {
  const boost::json::value* value = arguments.if_contains(name);
  return value != nullptr && *value == true;
}

// A catalog or schema, written bare as in Unity Catalog's API or quoted as in SQL.
std::string name_argument(const Arguments& arguments, std::string_view name) {
  const std::string written = text_argument(arguments, name);
  const auto parsed = sql::parse_name(written);
  return sql::lower_case(parsed && parsed->parts.size() == 1 ? parsed->parts.front() : written);
}

std::string listed_comment(std::string_view comment) {
  return markdown::text(shortened(comment, listed_comment_bytes));
}

std::string heading(std::string_view kind, const std::string& name, std::string_view comment) {
  std::string out = "# " + std::string(kind) + ' ' + code(name) + "\n\n";
  if (!comment.empty()) out += "Comment: " + markdown::text(shortened(comment, described_comment_bytes)) + "\n\n";
  return out;
}

std::string code_list(const std::vector<std::string>& names) {
  std::string out;
  for (const std::string& name : names) out += (out.empty() ? "" : ", ") + code(name);
  return out;
}

constexpr std::string_view how_to_narrow = " Narrow the list with `search`.";

std::string rows_of(const markdown::Table& table, std::size_t total, const std::string& things,
                    std::string_view advice = {}) {
  if (total == 0) return "No " + things + " to show.\n";
  if (table.row_count() == total) return table.str();
  return table.str() + "\nThe list was cut: these are " + std::to_string(table.row_count()) + " of " +
         std::to_string(total) + ' ' + things + '.' + std::string(advice) + '\n';
}

std::string namespace_list(Namespaces names, const std::string& kind, const proxy::Call& call,
                           const Arguments& arguments) {
  const std::string search = text_argument(arguments, "search");
  std::erase_if(names, [&](const auto& info) { return !matches(search, info.name, info.comment); });
  markdown::Table table({kind, "Comment"}, listing_budget(call));
  for (const auto& info : names) {
    if (!table.add({code(info.name), listed_comment(info.comment)})) break;
  }
  return rows_of(table, names.size(), sql::lower_case(kind) + 's', how_to_narrow);
}

std::string_view comment_on(const Namespaces& names, const std::string& name) {
  const auto found = std::ranges::find(names, name, &proxy::NamespaceInfo::name);
  return found == names.end() ? std::string_view() : found->comment;
}

std::string mask_label(const policy::Access& access, const policy::TableInfo& table, const policy::ColumnInfo& column) {
  const auto mask = access.mask_of(table.name, column.name);
  return mask ? " (masked: " + std::string(policy::name_of(*mask)) + ")" : "";
}

std::string column_summary(const policy::Access& access, const policy::TableInfo& table) {
  constexpr std::size_t max_bytes = 4'000;
  std::string out;
  for (const auto& column : table.columns) {
    if (out.size() > max_bytes) return out + "; … (" + std::to_string(table.columns.size()) + " columns in all)";
    out += (out.empty() ? "" : "; ") + code(column.name) + ' ' + code(shortened(column.type, listed_comment_bytes)) +
           mask_label(access, table, column);
    if (!column.comment.empty()) out += ": " + listed_comment(column.comment);
  }
  return out;
}

std::string table_list(std::vector<policy::TableInfo> tables, const proxy::Call& call, const Arguments& arguments) {
  const std::string search = text_argument(arguments, "search");
  const bool with_columns = flag_argument(arguments, "include_columns");
  std::erase_if(tables, [&](const auto& table) { return !matches(search, table.name.name, table.comment); });
  markdown::Table list({"Table", "Kind", "Comment", "Columns"}, listing_budget(call));
  for (const auto& table : tables) {
    const bool filtered = !call.access->filters_on(table.name).empty();
    const bool added =
        list.add({code(table.name.name), markdown::text(table.kind) + (filtered ? " (rows filtered)" : ""),
                  listed_comment(table.comment),
                  with_columns ? column_summary(*call.access, table) : std::to_string(table.columns.size())});
    if (!added) break;
  }
  return rows_of(list, tables.size(), "tables", how_to_narrow);
}

std::vector<std::string> partition_columns(const policy::TableInfo& table) {
  std::multimap<int, std::string> by_index;
  for (const auto& column : table.columns) {
    if (column.partition_index) by_index.emplace(*column.partition_index, column.name);
  }
  std::vector<std::string> names;
  for (const auto& [index, name] : by_index) names.push_back(name);
  return names;
}

std::string table_description(const policy::TableInfo& table, const policy::Access& access) {
  std::string out = heading("Table", policy::dotted(table.name), table.comment);
  out += "- Kind: " + markdown::text(table.kind) + '\n';
  if (!access.filters_on(table.name).empty()) {
    out += "- " + std::string(row_filter_note) + '\n';
  } else if (table.approximate_rows) {
    out += "- Rows: about " + std::to_string(*table.approximate_rows) + ", from table statistics\n";
  }
  if (const auto names = partition_columns(table); !names.empty()) {
    out += "- Partitioned by: " + code_list(names) + '\n';
  }
  if (!table.primary_key.empty()) out += "- Primary key: " + code_list(table.primary_key) + '\n';
  for (const auto& key : table.foreign_keys) {
    out += "- Foreign key: " + code_list(key.columns) + " references " + code(policy::dotted(key.parent)) + " (" +
           code_list(key.parent_columns) + ")\n";
  }
  markdown::Table columns({"Column", "Type", "Nullable", "Comment"}, access.limits().bytes);
  for (const auto& column : table.columns) {
    columns.add({code(column.name), code(column.type) + mask_label(access, table, column),
                 column.nullable ? "yes" : "no", markdown::text(shortened(column.comment, described_comment_bytes))});
  }
  return out + '\n' + rows_of(columns, table.columns.size(), "columns");
}

std::string lineage_description(const proxy::Lineage& lineage, const proxy::Call& call) {
  const std::size_t budget = listing_budget(call) / 2;
  markdown::Table tables({"Direction", "Table"}, budget);
  for (const auto& name : lineage.upstream) tables.add({"upstream", code(policy::dotted(name))});
  for (const auto& name : lineage.downstream) tables.add({"downstream", code(policy::dotted(name))});
  markdown::Table entities({"Access", "Notebook", "Notebook id", "Job", "Job id", "Task"}, budget);
  for (const auto& entity : lineage.entities) {
    entities.add({entity.writes ? "writes" : "reads", code(entity.notebook_path), markdown::text(entity.notebook_id),
                  listed_comment(entity.job_name), markdown::text(entity.job_id), listed_comment(entity.task)});
  }
  std::string out = lineage.note.empty() ? "" : "Note: " + markdown::text(lineage.note) + "\n\n";
  out += rows_of(tables, lineage.upstream.size() + lineage.downstream.size(), "upstream or downstream tables");
  return out + '\n' + rows_of(entities, lineage.entities.size(), "notebooks or jobs");
}

Reply list_uc_catalogs(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  auto catalogs = co_await gateway.catalogs(call);
  if (!catalogs) co_return std::unexpected(catalogs.error());
  co_return ToolResult{"# Catalogs\n\n" + namespace_list(*std::move(catalogs), "Catalog", call, arguments)};
}

Reply describe_uc_catalog(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  const std::string catalog = name_argument(arguments, "catalog_name");
  auto schemas = co_await gateway.schemas(call, catalog);
  if (!schemas) co_return std::unexpected(schemas.error());
  const auto catalogs = co_await gateway.catalogs(call);
  if (!catalogs) co_return std::unexpected(catalogs.error());
  co_return ToolResult{heading("Catalog", catalog, comment_on(*catalogs, catalog)) +
                       namespace_list(*std::move(schemas), "Schema", call, arguments)};
}

Reply describe_uc_schema(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  const policy::Namespace place{name_argument(arguments, "catalog_name"), name_argument(arguments, "schema_name")};
  auto tables = co_await gateway.tables(call, place);
  if (!tables) co_return std::unexpected(tables.error());
  const auto schemas = co_await gateway.schemas(call, place.catalog);
  if (!schemas) co_return std::unexpected(schemas.error());
  co_return ToolResult{heading("Schema", place.catalog + '.' + place.schema, comment_on(*schemas, place.schema)) +
                       table_list(*std::move(tables), call, arguments)};
}

Reply describe_uc_table(proxy::Gateway& gateway, const proxy::Call& call, const Arguments& arguments) {
  const auto table = co_await gateway.table(call, text_argument(arguments, "full_table_name"));
  if (!table) co_return std::unexpected(table.error());
  std::string out = table_description(*table, *call.access);
  if (flag_argument(arguments, "include_lineage")) {
    const auto lineage = co_await gateway.lineage(call, table->name);
    if (!lineage && !is_survivable(lineage.error())) co_return std::unexpected(lineage.error());
    out += "\n## Lineage\n\n";
    out += lineage ? lineage_description(*lineage, call)
                   : "Note: Lineage is not available. " + markdown::text(proxy::describe(lineage.error())) + '\n';
  }
  co_return ToolResult{std::move(out)};
}

}  // namespace

std::vector<Tool> unity_catalog_tools() {
  return {
      {.name = "list_uc_catalogs",
       .title = "List catalogs",
       .description = "Lists the Unity Catalog catalogs that you may read from, with their comments. Start here to "
                      "explore from the top, then call describe_uc_catalog.",
       .input_schema = R"({"type":"object","properties":{
         "search":{"type":"string","description":"Plain text to find in a catalog's name or comment."}},
         "additionalProperties":false})",
       .run = list_uc_catalogs},
      {.name = "describe_uc_catalog",
       .title = "Describe a catalog",
       .description = "Lists a catalog's schemas, with their comments. Next, call describe_uc_schema for the tables "
                      "in one of them.",
       .input_schema = R"({"type":"object","properties":{"catalog_name":{"type":"string"},
         "search":{"type":"string","description":"Plain text to find in a schema's name or comment."}},
         "required":["catalog_name"],"additionalProperties":false})",
       .run = describe_uc_catalog},
      {.name = "describe_uc_schema",
       .title = "Describe a schema",
       .description = "Lists a schema's tables and views, with their comments. Set include_columns to get what you "
                      "need for joins in one call. Next, call describe_uc_table for keys, partitioning and lineage.",
       .input_schema = R"({"type":"object","properties":{"catalog_name":{"type":"string"},
         "schema_name":{"type":"string"},
         "include_columns":{"type":"boolean","default":false,"description":"Also give each table's columns and types."},
         "search":{"type":"string","description":"Plain text to find in a table's name or comment."}},
         "required":["catalog_name","schema_name"],"additionalProperties":false})",
       .run = describe_uc_schema},
      {.name = "describe_uc_table",
       .title = "Describe a table, with lineage",
       .description = "Gives a table's kind, columns, types, comments, keys and partitioning; call it before you write "
                      "SQL on that table. Set include_lineage to learn where its data comes from and what uses it: "
                      "tables, notebooks and jobs. That is slower.",
       .input_schema = R"({"type":"object","properties":{
         "full_table_name":{"type":"string","description":"catalog.schema.table"},
         "include_lineage":{"type":"boolean","default":false}},
         "required":["full_table_name"],"additionalProperties":false})",
       .run = describe_uc_table},
  };
}

}  // namespace sluice::mcp
