#include "proxy/databricks/lineage.h"

#include <set>

#include "policy/policy.h"
#include "proxy/databricks/dependencies.h"
#include "proxy/databricks/workspace.h"

namespace sluice::proxy::databricks {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view lineage_sql =
#include "lineage.sql.inc"
    ;
enum Column : std::size_t { source_column, target_column, notebook_column, job_column, column_count };

// Sluice's own statement is judged like any other, under a policy that opens this one table and is nobody else's.
constexpr std::string_view own_policy = R"(
version: 1
roles: {lineage: {system_tables: [system.access.table_lineage]}}
principals: {sluice: {roles: [lineage]}}
)";

const policy::Access& own_access() {
  static const auto access = policy::Policy::read(policy::Setting::parse(own_policy, "lineage")).default_principal();
  return *access;
}

policy::Decision decide(const std::string& full_name) {
  const policy::ObjectName events{"system", "access", "table_lineage"};
  policy::CatalogFacts facts;
  facts.tables[events] =
      std::make_shared<const policy::TableInfo>(policy::TableInfo{.name = events, .kind = "MANAGED"});
  policy::Request request{.sql = std::string(lineage_sql),
                          .parameters = {{.name = "table_name", .value = full_name}},
                          .defaults = {events.catalog, events.schema}};
  return policy::authorize(policy::resolve(std::move(request), own_access()), own_access(), &facts);
}

Lineage lineage_in(const ResultSet& events, const policy::ObjectName& table) {
  std::set<policy::ObjectName> upstream;
  std::set<policy::ObjectName> downstream;
  std::set<std::tuple<bool, std::string, std::string>> seen;
  Lineage lineage;
  for (std::size_t row = 0; row < events.row_count(); ++row) {
    const auto cell = [&](Column column) { return events.is_null(row, column) ? "" : events.cell_text(row, column); };
    const auto source = object_named(cell(source_column));
    const auto target = object_named(cell(target_column));
    if (source && source != table) upstream.insert(*source);
    if (target && target != table) downstream.insert(*target);
    if (cell(notebook_column).empty() && cell(job_column).empty()) continue;
    for (const bool writes : {true, false}) {
      if ((writes ? target : source) == table && seen.emplace(writes, cell(notebook_column), cell(job_column)).second) {
        lineage.entities.push_back(
            {.writes = writes, .notebook_id = cell(notebook_column), .job_id = cell(job_column)});
      }
    }
  }
  lineage.upstream.assign(upstream.begin(), upstream.end());
  lineage.downstream.assign(downstream.begin(), downstream.end());
  if (events.truncated()) lineage.note = "The lineage was cut: only the most recent links are shown.";
  return lineage;
}

Outcome<Lineage> explained(const Failure& failure) {
  const auto* fault = std::get_if<Fault>(&failure);
  if (fault == nullptr) return Lineage{.note = "Lineage took too long; the warehouse may be starting. Try again soon."};
  if (fault->kind != FaultKind::statement) return std::unexpected(failure);
  return Lineage{.note =
                     "Lineage could not be read. Sluice's Databricks credential needs USE SCHEMA on system.access "
                     "and SELECT on system.access.table_lineage. Databricks said: " +
                     fault->message};
}

}  // namespace

Task<Outcome<Lineage>> read_lineage(Api& api, const policy::ObjectName& table, const Errand& errand) {
  const policy::Decision decision = decide(table.catalog + '.' + table.schema + '.' + table.name);
  if (!decision.verdict) co_return std::unexpected(decision.verdict.error());
  // Together with the look-ups below, this fits in the minute that clients wait.
  const RunOptions options{
      .cap = {own_access().limits().rows, own_access().limits().bytes}, .time_limit = 30s, .start_limit = 15s};
  const Execution execution = co_await errand.run_recorded(decision.verdict->front(), options);
  if (!execution.outcome) co_return explained(execution.outcome.error());
  const auto& events = std::get<ResultSet>(*execution.outcome);
  if (events.columns().size() < column_count) {
    co_return std::unexpected(Fault{FaultKind::warehouse, "Databricks' reply is malformed: columns are missing."});
  }

  Lineage lineage = lineage_in(events, table);
  const Persistence briefly{.stop = errand.stop, .deadline = Clock::now() + 8s, .attempts = 2};
  if (!co_await name_entities(api, lineage.entities, briefly)) {
    lineage.note += lineage.note.empty() ? "" : " ";
    lineage.note += "Some jobs or notebooks have only their ids: they are deleted, closed to Sluice, or too many.";
  }
  co_return lineage;
}

}  // namespace sluice::proxy::databricks
