// The catalog as one principal may see it. Whether a name is open is decided before the warehouse is asked, so that
// a hidden object and a missing one look the same.
#include <algorithm>

#include "grammar/text.h"
#include "proxy/gateway/execution.h"
#include "proxy/gateway/judgement.h"
#include "proxy/gateway/records.h"
#include "proxy/plain_text.h"

namespace sluice::proxy {
namespace {

using policy::Access;
using policy::ObjectName;
using policy::TableInfo;

std::string shown(std::string_view name) { return plain_text(first_bytes(name, 1'000)); }

void note_lookup(const Call& call, std::string_view what, std::string_view name = {}) {
  visit_of(call).lookups.insert(std::string(what) + (name.empty() ? "" : " " + shown(name)));
}

policy::Refusal refuse_namespace(std::string_view kind, std::string_view name) {
  return {.rule = policy::Rule::table,
          .message = "The " + std::string(kind) + " " + shown(name) + " does not exist, or you may not read it.",
          .hint = "List the " + std::string(kind) + "s to see which are open to you."};
}

void drop_unreadable(std::vector<ObjectName>& tables, const Access& access) {
  std::erase_if(tables, [&](const ObjectName& table) { return !access.may_read(table); });
}

TableInfo visible_part(TableInfo table, const Access& access) {
  const auto is_denied = [&](const ObjectName& owner, std::string_view column) {
    return access.mask_of(owner, sql::lower_case(column)) == policy::MaskKind::deny;
  };
  const auto any_denied = [&](const ObjectName& owner, const std::vector<std::string>& columns) {
    return std::ranges::any_of(columns, [&](const std::string& column) { return is_denied(owner, column); });
  };
  if (access.is_protected(table.name)) {
    std::erase_if(table.columns, [&](const policy::ColumnInfo& column) { return is_denied(table.name, column.name); });
    for (policy::ColumnInfo& column : table.columns) {
      const auto mask = access.mask_of(table.name, sql::lower_case(column.name));
      if (mask == policy::MaskKind::hash || mask == policy::MaskKind::last4) column.type = "STRING";
      if (mask == policy::MaskKind::redact || mask == policy::MaskKind::expression) column.nullable = true;
    }
    if (any_denied(table.name, table.primary_key)) table.primary_key.clear();
    // The count would take in the rows that a filter hides.
    if (!access.filters_on(table.name).empty()) table.approximate_rows.reset();
  }
  std::erase_if(table.foreign_keys, [&](const policy::ForeignKey& key) {
    return !access.may_read(key.parent) || any_denied(table.name, key.columns) ||
           any_denied(key.parent, key.parent_columns);
  });
  if (table.dependencies) {
    drop_unreadable(table.dependencies->tables, access);
    std::erase_if(table.dependencies->functions, [&](const ObjectName& name) { return !access.may_call(name); });
  }
  return table;
}

template <typename IsOpen>
Outcome<std::vector<NamespaceInfo>> only_open(Outcome<std::vector<NamespaceInfo>> found, IsOpen is_open) {
  if (found) {
    std::erase_if(*found, [&](const NamespaceInfo& entry) { return !is_open(sql::lower_case(entry.name)); });
    std::ranges::sort(*found, {}, &NamespaceInfo::name);
  }
  return found;
}

Task<Execution> run_for_warehouse(Gateway::Parts& parts, const Call& call, const policy::ApprovedStatement& statement,
                                  RunOptions options) {
  const auto start = Clock::now();
  options.audit_id = new_record_id();
  Record decision = record_of(call, "decision", options.audit_id);
  add_verdict(decision, nullptr);
  decision.text("author", "sluice");
  add_sent_sql(decision, call, {&statement, 1});
  add_parameters(decision, call, statement.parameters());
  Outcome<> recorded = co_await parts.audit.append(std::move(decision), Durability::flushed);
  if (!recorded) co_return Execution{.outcome = std::unexpected(recorded.error())};

  // The lookup that this is part of counts as waiting already.
  const Clock::duration waited = visit_of(call).waited;
  const Errand errand = errand_for(call);
  Execution execution = co_await await_warehouse(parts, call, parts.warehouse.execute(statement, errand, options),
                                                 statement.parameters());
  visit_of(call).waited = waited;

  Record outcome = outcome_record(call, options.audit_id, {}, execution, start);
  outcome.flag("returned", false);
  recorded = co_await parts.audit.append(std::move(outcome), Durability::written);
  if (!recorded) execution.outcome = std::unexpected(recorded.error());
  co_return execution;
}

}  // namespace

Task<Outcome<policy::Namespace>> Gateway::default_namespace(const Call& call) {
  policy::Namespace stated = stated_namespace(call.settings->defaults, call.defaults);
  if (!stated.catalog.empty() && !stated.schema.empty()) co_return stated;

  const Errand errand = errand_for(call);
  const auto usual = co_await wait_for(call, parts_->warehouse.default_namespace(errand));
  if (!usual) co_return usual;
  co_return completed_namespace(std::move(stated), *usual);
}

Task<Outcome<std::vector<NamespaceInfo>>> Gateway::catalogs(const Call& call) {
  note_lookup(call, "catalogs");
  const Errand errand = errand_for(call);
  auto found = co_await wait_for(call, parts_->warehouse.catalogs(errand));
  co_return only_open(std::move(found), [&](const std::string& name) { return call.access->may_see_catalog(name); });
}

Task<Outcome<std::vector<NamespaceInfo>>> Gateway::schemas(const Call& call, std::string catalog) {
  catalog = sql::lower_case(catalog);
  note_lookup(call, "catalog", catalog);
  const Access& access = *call.access;
  const Failure closed = refuse_namespace("catalog", catalog);
  if (!access.may_see_catalog(catalog)) co_return std::unexpected(closed);

  const Errand errand = errand_for(call);
  auto found = co_await wait_for(call, parts_->warehouse.schemas(catalog, errand));
  co_return only_open(std::move(found), [&](const std::string& name) { return access.may_see_schema(catalog, name); });
}

Task<Outcome<std::vector<TableInfo>>> Gateway::tables(const Call& call, policy::Namespace schema) {
  schema = {sql::lower_case(schema.catalog), sql::lower_case(schema.schema)};
  const std::string name = schema.catalog + '.' + schema.schema;
  note_lookup(call, "schema", name);
  const Access& access = *call.access;
  if (!access.may_see_schema(schema.catalog, schema.schema))
    co_return std::unexpected(refuse_namespace("schema", name));

  const Errand errand = errand_for(call);
  auto found = co_await wait_for(call, parts_->warehouse.tables(schema, errand));
  if (found) {
    std::erase_if(*found, [&](const TableInfo& table) { return !access.may_read(table.name); });
    for (TableInfo& table : *found) table = visible_part(std::move(table), access);
    std::ranges::sort(*found, {}, &TableInfo::name);
  }
  co_return found;
}

Task<Outcome<TableInfo>> Gateway::table(const Call& call, std::string name) {
  const auto defaults = co_await default_namespace(call);
  if (!defaults) co_return std::unexpected(defaults.error());
  const auto resolved = policy::resolve_table_name(name, *defaults);
  if (!resolved) co_return std::unexpected(resolved.error());
  name = policy::dotted(*resolved);
  note_lookup(call, "table", name);
  visit_of(call).tables.insert(shown(name));
  if (!call.access->may_read(*resolved)) co_return std::unexpected(policy::refuse_table(*resolved));

  const Errand errand = errand_for(call);
  const auto found = co_await wait_for(call, parts_->warehouse.table(*resolved, errand));
  if (!found) co_return std::unexpected(found.error());
  if (*found) co_return visible_part(**found, *call.access);
  co_return std::unexpected(
      Fault{FaultKind::not_found, "There is no table " + shown(name) + ". List the tables to see their names."});
}

Task<Outcome<Lineage>> Gateway::lineage(const Call& call, ObjectName table) {
  note_lookup(call, "lineage", policy::dotted(table));
  visit_of(call).tables.insert(shown(policy::dotted(table)));
  if (!call.access->may_read(table)) co_return std::unexpected(policy::refuse_table(table));

  Errand errand = errand_for(call);
  errand.run_recorded = [&](const policy::ApprovedStatement& statement, RunOptions options) {
    return run_for_warehouse(*parts_, call, statement, std::move(options));
  };
  auto found = co_await wait_for(call, parts_->warehouse.lineage(table, errand));
  if (found) {
    for (auto* tables : {&found->upstream, &found->downstream}) {
      drop_unreadable(*tables, *call.access);
      std::ranges::sort(*tables);
    }
  }
  co_return found;
}

}  // namespace sluice::proxy
