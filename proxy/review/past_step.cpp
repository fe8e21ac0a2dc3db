#include "proxy/review/past_step.h"

#include <algorithm>
#include <array>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <span>

#include "policy/builtins.h"
#include "policy/role.h"
#include "proxy/audit/search.h"

namespace sluice::proxy::review {
namespace {

namespace json = boost::json;
using policy::ObjectName;

std::span<const json::value> items_in(const json::object& record, std::string_view field) {
  const json::value* value = record.if_contains(field);
  if (value == nullptr || !value->is_array()) return {};
  return {value->get_array().data(), value->get_array().size()};
}

template <typename Visit>
void for_each_object(const json::object& record, std::string_view field, Visit visit) {
  for (const json::value& item : items_in(record, field)) {
    if (item.is_object()) visit(item.get_object());
  }
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::contains(choices, word);
}

std::vector<ObjectName> objects_in(const json::object& record, std::string_view field) {
  std::vector<ObjectName> objects;
  for (const std::string& name : texts_of(record, field)) objects.push_back(object_in(name).value_or(ObjectName()));
  return objects;
}

std::optional<policy::Dependencies> dependencies_in(const json::object& fact) {
  const json::value* reads = fact.if_contains("reads");
  if (reads == nullptr || !reads->is_object()) return std::nullopt;
  const json::object& fields = reads->get_object();
  return policy::Dependencies{objects_in(fields, "tables"), objects_in(fields, "functions"),
                              fields.contains("outside")};
}

void read_table_fact(const json::object& fact, const ObjectName& name, policy::CatalogFacts& facts) {
  auto& known = facts.tables[name];
  if (fact.contains("missing")) return known.reset();
  policy::TableInfo table{
      .name = name, .kind = std::string(text_of(fact, "kind")), .dependencies = dependencies_in(fact)};
  // The usual case in a long log, where it spares copying the columns.
  const bool says_no_more = !fact.contains("columns") && !table.dependencies;
  if (known && says_no_more && !known->dependencies && known->kind == table.kind) return;
  for_each_object(fact, "columns", [&](const json::object& column) {
    table.columns.push_back({std::string(text_of(column, "name")), std::string(text_of(column, "type"))});
  });
  if (known && table.columns.empty()) table.columns = known->columns;
  known = std::make_shared<const policy::TableInfo>(std::move(table));
}

// A walk through the catalog looks only into what the listing above showed, so a narrower policy would just shorten it.
// The two tools that describe a namespace list its parent only to find its comment; Thrift walks under their names.
void read_lookups(const json::object& record, Step& step) {
  const std::vector<std::string> lookups = texts_of(record, "lookups");
  const bool names_its_namespace = text_of(record, "entrance") != "thrift" &&
                                   is_one_of(text_of(record, "tool"), {"describe_uc_catalog", "describe_uc_schema"});
  const auto was_listed = [&](const std::string& parent) {
    return !names_its_namespace && std::ranges::binary_search(lookups, parent);
  };
  for (const std::string& lookup : lookups) {
    const std::size_t space = lookup.find(' ');
    const std::string what = lookup.substr(0, space);
    const std::string name = lookup.substr(space + 1);
    const std::string catalog = name.substr(0, name.find('.'));
    if (what == "catalog" && !was_listed("catalogs")) step.namespaces.push_back({name, ""});
    if (what == "schema" && !was_listed("catalog " + catalog))
      step.namespaces.push_back({catalog, name.substr(name.find('.') + 1)});
    if (what == "namespace")
      step.namespaces.push_back({catalog, name.substr(std::min(catalog.size() + 1, name.size()))});
    if (const auto function = what == "function" && !record.contains("needs_tool") ? object_in(name) : std::nullopt)
      step.functions.push_back(*function);
    if (const auto table = is_one_of(what, {"table", "lineage"}) ? object_in(name) : std::nullopt) {
      if (!std::ranges::contains(step.tables, *table)) step.tables.push_back(*table);
    }
  }
}

// Outside MCP the caller names no tool, and any that would have served is as good.
std::vector<std::vector<std::string>> tools_needed(const json::object& record) {
  if (record.contains("needs_tool") || !record.contains("tool")) return {};
  std::vector<std::string> choices{std::string(text_of(record, "tool"))};
  if (is_one_of(text_of(record, "entrance"), {"cli", "rest", "thrift"}))
    choices.insert(choices.end(), {"run_sql", "execute_sql_query"});
  return {std::move(choices)};
}

policy::Request statement_in(const json::object& record) {
  policy::Request request{.sql = std::string(text_of(record, "sql")),
                          .defaults = {std::string(text_of(record, "catalog")), std::string(text_of(record, "schema"))},
                          .mask_key = "unused"};
  // No verdict depends on a value. The policy adds its own parameters again.
  for_each_object(record, "parameters", [&](const json::object& parameter) {
    const std::string_view name = text_of(parameter, "name");
    if (name.starts_with(policy::reserved_prefix) || parameter.contains("name_bytes")) return;
    request.parameters.push_back({.name = std::string(name)});
  });
  return request;
}

Claims claims_in(const json::object& record) {
  Claims claims{texts_of(record, "roles"), texts_of(record, "groups"), texts_of(record, "attributes"),
                texts_of(record, "missing_attributes")};
  if (record.contains("attributes")) return claims;
  for_each_object(record, "parameters", [&](const json::object& parameter) {
    if (const std::string_view name = text_of(parameter, "name"); name.starts_with(policy::attribute_prefix))
      claims.attributes.emplace_back(name.substr(policy::attribute_prefix.size()));
  });
  return claims;
}

// Whether a literal could name something, as in IDENTIFIER('t') and read_files('/path').
bool may_name_by_literal(const json::object& record) {
  const auto takes_a_path = [](const json::value& function) {
    return function.is_string() && policy::find_builtin(function.get_string()) == policy::Builtin::path;
  };
  const auto is_same_letter = [](char written, char lower) { return (written | 0x20) == lower; };
  return std::ranges::any_of(items_in(record, "functions"), takes_a_path) ||
         std::ranges::contains_subrange(text_of(record, "sql"), std::string_view("identifier"), is_same_letter);
}

void append_value(const json::value& value, std::string& key) {
  if (const json::string* text = value.if_string()) {
    key.append(std::to_string(text->size())).append(":").append(*text);
  } else if (const json::array* items = value.if_array()) {
    for (const json::value& item : *items) append_value(item, key);
  } else if (const json::object* fields = value.if_object()) {
    for (const auto& [name, field] : *fields) {
      if (name != "value") append_value(field, key.append(name));
    }
  }
  key += ';';
}

}  // namespace

bool is_replayable(const json::object& record) {
  if (!is_one_of(text_of(record, "event"), {"decision", "review", "call", "poll", "cancel"})) return false;
  if (text_of(record, "author") == "sluice" || text_of(record, "identified_by") == "sluice") return false;
  const std::string_view verdict = text_of(record, "verdict");
  if (verdict != "deny") return verdict == "allow";
  const std::string_view rule = text_of(record, "rule");
  if (text_of(record, "author") == "genie" && rule == "read_only") return false;
  if (record.contains("sql")) return !is_one_of(rule, {"parse", "too_large", "dynamic_sql", "rate", "budget"});
  if (rule == "file_access") return record.contains("path");
  if (rule == "tool") return text_of(record, "event") == "call" && !record.contains("has_tool");
  if (record.contains("index")) return is_one_of(rule, {"table", "column"});
  Step step;
  read_lookups(record, step);
  if (rule == "function") return !step.functions.empty();
  return is_one_of(rule, {"table", "system_table"}) && !(step.tables.empty() && step.namespaces.empty());
}

PastStep read_past_step(const json::object& record) {
  const auto text = [&](std::string_view field) { return std::string(text_of(record, field)); };
  PastStep past{.id = text("id"),
                .time = text("time"),
                .policy_hash = text("policy"),
                .principal = text("principal"),
                .tool = text("tool"),
                .step = {.tools = tools_needed(record), .path = text("path")},
                .asked_namespace = {text("asked_catalog"), text("asked_schema")},
                .has_literals = !record.contains("literals"),
                .is_query = text_of(record, "kind") == "query",
                .tables = texts_of(record, "tables"),
                .functions = texts_of(record, "functions"),
                .genie_space = text("genie_space"),
                .index = text("index"),
                .searched_columns = texts_of(record, "searched_columns"),
                .rule = text("rule"),
                .message = text("message")};
  if (text_of(record, "identified_by") == "jwt") past.claims = claims_in(record);
  read_lookups(record, past.step);
  read_facts(record, past.facts);
  if (record.contains("sql")) {
    past.step.statement = statement_in(record);
    past.step.is_callers_sql = text_of(record, "author") == "caller";
    past.example = text("sql");
  } else {
    const std::string subject = record.contains("arguments") ? text("arguments")
                                : record.contains("path")    ? text("path")
                                                             : joined(past.tables);
    past.example = text("tool") + (subject.empty() ? "" : " ") + subject;
  }
  return past;
}

void append_case_key(const json::object& record, std::string& key) {
  // Any other field could matter, also one that a later release adds.
  constexpr auto beside_the_point = std::to_array<std::string_view>(
      {"seq", "time", "id", "client", "address", "trace_id", "arguments", "message", "sql_sent", "statement_id",
       "conversation", "duration_us", "key", "prev", "mac"});
  const bool goes_by_shape = record.contains("fingerprint") && !record.contains("rule") && !may_name_by_literal(record);
  for (const auto& [name, value] : record) {
    if (std::ranges::contains(beside_the_point, std::string_view(name)) || (goes_by_shape && name == "sql")) continue;
    append_value(value, key.append(name));
  }
}

void read_facts(const json::object& record, policy::CatalogFacts& facts) {
  for_each_object(record, "facts", [&](const json::object& fact) {
    if (const auto table = object_in(text_of(fact, "table"))) read_table_fact(fact, *table, facts);
    if (const auto function = object_in(text_of(fact, "function"))) {
      facts.functions[*function] = fact.contains("missing")
                                       ? nullptr
                                       : std::make_shared<const policy::FunctionInfo>(*function, dependencies_in(fact));
    }
  });
}

std::vector<std::string> texts_of(const json::object& record, std::string_view field) {
  std::vector<std::string> texts;
  for (const json::value& item : items_in(record, field)) {
    if (item.is_string()) texts.emplace_back(item.get_string());
  }
  return texts;
}

}  // namespace sluice::proxy::review
