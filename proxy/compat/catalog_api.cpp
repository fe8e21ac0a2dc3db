#include "proxy/compat/catalog_api.h"

#include <algorithm>
#include <ranges>

#include "grammar/print.h"
#include "proxy/compat/rest_replies.h"

namespace sluice::proxy::compat {
namespace {

using policy::ObjectName;
using policy::TableInfo;

// Leaves an empty text out, as Databricks does.
void add_text(std::string& out, std::string_view name, std::string_view text) {
  if (text.empty()) return;
  out.append(out.ends_with('{') ? "\"" : ",\"").append(name).append("\":");
  append_json_string(out, text);
}

// Starts the next element of an array.
std::string& next_item(std::string& out) { return out += out.ends_with('[') ? "" : ","; }

void add_texts(std::string& out, std::string_view name, const std::vector<std::string>& texts) {
  out.append(",\"").append(name).append("\":[");
  for (const std::string& text : texts) append_json_string(next_item(out), text);
  out += ']';
}

std::string full_name_of(const ObjectName& name) { return name.catalog + '.' + name.schema + '.' + name.name; }

// Unity Catalog spells types in lower case, but for the names of a struct's fields.
std::string lower_type(std::string type) {
  bool is_name = false;
  bool is_quoted = false;
  for (char& c : type | std::views::reverse) {
    if (c == '`') is_quoted = !is_quoted;
    if (!is_quoted && (c == ':' || c == ',' || c == '<')) is_name = c == ':';
    if (!is_quoted && !is_name && c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return type;
}

void append_namespace(std::string& out, const NamespaceInfo& info, const std::string& catalog) {
  add_text(out += '{', "name", info.name);
  add_text(out, "catalog_name", catalog);
  add_text(out, "full_name", catalog.empty() ? info.name : catalog + '.' + info.name);
  add_text(out, "comment", info.comment);
  out += '}';
}

void add_columns(std::string& out, const TableInfo& table) {
  out += R"(,"columns":[)";
  for (std::size_t position = 0; const policy::ColumnInfo& column : table.columns) {
    next_item(out) += R"({"position":)" + std::to_string(position++);
    add_text(out, "name", column.name);
    add_text(out, "type_text", lower_type(column.type));
    append_type_fields(out, column.type);
    add_text(out, "comment", column.comment);
    if (column.partition_index) out += R"(,"partition_index":)" + std::to_string(*column.partition_index);
    out += column.nullable ? R"(,"nullable":true})" : R"(,"nullable":false})";
  }
  out += ']';
}

void add_constraints(std::string& out, const TableInfo& table) {
  if (table.primary_key.empty() && table.foreign_keys.empty()) return;
  out += R"(,"table_constraints":[)";
  if (!table.primary_key.empty()) {
    add_text(out += R"({"primary_key_constraint":{)", "name", table.name.name + "_pk");
    add_texts(out, "child_columns", table.primary_key);
    out += "}}";
  }
  for (std::size_t number = 0; const policy::ForeignKey& key : table.foreign_keys) {
    add_text(next_item(out) += R"({"foreign_key_constraint":{)", "name",
             table.name.name + "_fk" + std::to_string(++number));
    add_texts(out, "child_columns", key.columns);
    add_text(out, "parent_table", full_name_of(key.parent));
    add_texts(out, "parent_columns", key.parent_columns);
    out += "}}";
  }
  out += ']';
}

void append_table(std::string& out, const TableInfo& table, bool with_columns) {
  add_text(out += '{', "name", table.name.name);
  add_text(out, "catalog_name", table.name.catalog);
  add_text(out, "schema_name", table.name.schema);
  add_text(out, "full_name", full_name_of(table.name));
  add_text(out, "table_type", table.kind);
  add_text(out, "comment", table.comment);
  if (with_columns) add_columns(out, table);
  add_constraints(out, table);
  out += '}';
}

std::string_view query_value(const CatalogRequest& request, std::string_view name) {
  const auto found = request.query.find(name);
  return found != request.query.end() ? std::string_view(found->second) : "";
}

// The items are sorted by name, and a page's token is the name that it ended with.
template <typename Item, typename Name, typename Append>
Outcome<std::string> page_of(const Outcome<std::vector<Item>>& items, const CatalogRequest& request, Name name_of,
                             Append append) {
  if (!items) return std::unexpected(items.error());
  const std::string_view asked = query_value(request, "max_results");
  const auto most = whole_number_in(asked.empty() ? "0" : asked);
  if (!most) return bad_request("`max_results` must be a whole number that is not negative.");
  std::string out = "{\"" + request.kind + "\":[";
  auto item = std::ranges::upper_bound(*items, query_value(request, "page_token"), {}, name_of);
  for (std::size_t count = 0; item != items->end() && (*most == 0 || count < *most); ++item, ++count) {
    append(next_item(out), *item);
  }
  out += ']';
  if (item != items->end()) add_text(out, "next_page_token", name_of(*std::prev(item)));
  return out += '}';
}

Task<Outcome<std::string>> list_objects(Gateway& gateway, const Call& call, const CatalogRequest& request) {
  const auto scope = read_namespace(query_value(request, "catalog_name"), query_value(request, "schema_name"));
  if (!scope) co_return std::unexpected(scope.error());
  if (request.kind != "catalogs" && scope->catalog.empty()) co_return bad_request("`catalog_name` is required.");
  if (request.kind == "tables") {
    if (scope->schema.empty()) co_return bad_request("`schema_name` is required.");
    const auto tables = co_await gateway.tables(call, *scope);
    const bool with_columns = query_value(request, "omit_columns") != "true";
    co_return page_of(
        tables, request, [](const TableInfo& table) { return std::string_view(table.name.name); },
        [&](std::string& out, const TableInfo& table) { append_table(out, table, with_columns); });
  }
  const std::string catalog = request.kind == "schemas" ? scope->catalog : "";
  auto listing = catalog.empty() ? gateway.catalogs(call) : gateway.schemas(call, catalog);
  const auto all = co_await std::move(listing);
  co_return page_of(
      all, request, [](const NamespaceInfo& info) { return std::string_view(info.name); },
      [&](std::string& out, const NamespaceInfo& info) { append_namespace(out, info, catalog); });
}

Task<Outcome<std::string>> get_object(Desk& desk, const Call& call, const CatalogRequest& request) {
  const std::size_t size = request.kind == "catalogs" ? 1 : request.kind == "schemas" ? 2 : 3;
  std::vector<std::string> parts;
  for (const auto written : std::views::split(request.name, '.')) {
    parts.push_back(read_namespace(std::string_view(written), "").value_or(policy::Namespace()).catalog);
  }
  if (parts.size() != size || std::ranges::contains(parts, std::string())) {
    co_return bad_request(size == 1   ? "This is not the name of a catalog."
                          : size == 2 ? "Give a schema's full name: catalog.schema."
                                      : "Give a table's full name: catalog.schema.table.");
  }
  std::string out;
  if (size == 3) {
    const auto table = co_await desk.gateway.table(call, sql::quote_name(parts));
    if (!table) co_return std::unexpected(table.error());
    append_table(out, *table, true);
    co_return out;
  }
  const policy::Namespace name{parts[0], size == 2 ? parts[1] : ""};
  const auto info = co_await desk.find_namespace(call, name);
  if (!info) co_return std::unexpected(info.error());
  append_namespace(out, *info, size == 2 ? name.catalog : "");
  co_return out;
}

}  // namespace

std::string_view tool_for(const CatalogRequest& request) {
  if (request.kind == "catalogs") return "list_uc_catalogs";
  if (request.kind == "schemas") return "describe_uc_catalog";
  return request.name.empty() ? "describe_uc_schema" : "describe_uc_table";
}

Task<Outcome<std::string>> answer_catalog_request(Desk& desk, const Call& call, const CatalogRequest& request) {
  return request.name.empty() ? list_objects(desk.gateway, call, request) : get_object(desk, call, request);
}

}  // namespace sluice::proxy::compat
