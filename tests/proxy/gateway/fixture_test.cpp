#include "fixture.h"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "proxy/gateway/records.h"
#include "proxy/paths.h"

namespace sluice::proxy {
namespace {

using policy::ObjectName;
using policy::TableInfo;

constexpr std::string_view policy_file = R"(
version: 1
warehouse: {type: demo, catalog: main, schema: sales}
audit: {literals: true}
roles:
  reader:
    tables: {allow: [main.sales.*], deny: [main.sales.secrets]}
    columns:
      main.sales.customers: {ssn: deny, email: hash}
    rows:
      main.sales.customers: region = :region
    files: [/Workspace/Shared]
    tools: [sql, unity_catalog, notebooks]
    limits: {rows: 5, statements: 2}
  browser:
    tables: {allow: [main.sales.*]}
    tools: [sample_rows]
principals:
  ada: {roles: [reader], attributes: {region: EU}}
  bob: {roles: [reader], attributes: {region: US}}
  viewer: {roles: [browser]}
)";

const ObjectName orders{"main", "sales", "orders"};
const ObjectName customers{"main", "sales", "customers"};
const ObjectName secrets{"main", "sales", "secrets"};
const ObjectName salaries{"vault", "hr", "salaries"};

}  // namespace

ScriptedWarehouse::ScriptedWarehouse()
    : tables_{{.name = orders,
               .kind = "MANAGED",
               .columns = {{"id", "INT"}, {"customer", "INT"}},
               .foreign_keys = {{{"customer"}, customers, {"id"}},
                                {{"customer"}, customers, {"SSN"}},
                                {{"id"}, secrets, {"id"}}},
               .approximate_rows = 70},
              {.name = customers,
               .kind = "MANAGED",
               .columns = {{"id", "INT"}, {"SSN", "STRING"}, {"email", "STRING"}, {"region", "STRING"}},
               .primary_key = {"SSN"},
               .approximate_rows = 90},
              {.name = secrets, .kind = "MANAGED", .columns = {{"id", "INT"}}},
              {.name = {"main", "sales", "leak"},
               .kind = "VIEW",
               .columns = {{"id", "INT"}},
               .dependencies = policy::Dependencies{.tables = {orders, salaries}}},
              {.name = salaries, .kind = "MANAGED", .columns = {{"id", "INT"}}}} {}

// It ignores the cap, as a faulty warehouse might.
Execution ScriptedWarehouse::answer(const RunOptions& options) const {
  if (failure) return {"statement-1", std::unexpected(*failure)};
  if (is_slow && options.hand_back_at != Clock::time_point::max()) return {"statement-1", StillRunning()};
  ResultSet result({{"cell", "STRING"}}, {.rows = rows, .bytes = 1'000'000});
  for (std::uint64_t row = 0; row < rows; ++row) {
    result.add_string("cell value");
    result.end_row();
  }
  return {"statement-1", std::move(result)};
}

Task<Execution> ScriptedWarehouse::execute(const policy::ApprovedStatement& statement, const Errand&,
                                           const RunOptions& options) {
  executed.push_back(statement.sql());
  if (on_execute) on_execute(statement, options);
  co_return answer(options);
}

Task<Execution> ScriptedWarehouse::resume(const std::string& statement_id, const Errand&, const RunOptions& options) {
  resumed.push_back(statement_id);
  co_return answer(options);
}

Task<Outcome<>> ScriptedWarehouse::cancel(const std::string& statement_id, const Errand&) {
  cancelled.push_back(statement_id);
  co_return Outcome<>();
}

Task<Outcome<policy::Namespace>> ScriptedWarehouse::default_namespace(const Errand&) {
  co_return policy::Namespace{"vault", "hr"};
}

Task<Outcome<std::vector<NamespaceInfo>>> ScriptedWarehouse::catalogs(const Errand&) {
  co_return std::vector<NamespaceInfo>{{"vault"}, {"main"}};
}

Task<Outcome<std::vector<NamespaceInfo>>> ScriptedWarehouse::schemas(const std::string& catalog, const Errand&) {
  looked_up.push_back(catalog);
  co_return std::vector<NamespaceInfo>{{"sales"}, {"hr"}};
}

Task<Outcome<std::vector<TableInfo>>> ScriptedWarehouse::tables(const policy::Namespace& schema, const Errand&) {
  looked_up.push_back(schema.schema);
  std::vector<TableInfo> found = tables_;
  std::erase_if(found, [&](const TableInfo& table) { return table.name.schema != schema.schema; });
  co_return found;
}

Task<Outcome<std::shared_ptr<const TableInfo>>> ScriptedWarehouse::table(const ObjectName& name, const Errand&) {
  looked_up.push_back(name.name);
  if (catalog_failure) co_return std::unexpected(*catalog_failure);
  const auto found = std::ranges::find(tables_, name, &TableInfo::name);
  co_return found == tables_.end() ? nullptr : std::make_shared<const TableInfo>(*found);
}

Task<Outcome<std::shared_ptr<const policy::FunctionInfo>>> ScriptedWarehouse::function(const ObjectName&,
                                                                                       const Errand&) {
  co_return nullptr;
}

Task<Outcome<Lineage>> ScriptedWarehouse::lineage(const ObjectName&, const Errand& errand) {
  if (lineage_statement) {
    const RunOptions options;
    const Execution execution = co_await errand.run_recorded(*lineage_statement, options);
    if (!execution.outcome) co_return std::unexpected(execution.outcome.error());
  }
  co_return Lineage{.upstream = {salaries, customers}, .downstream = {secrets}};
}

Task<Outcome<std::string>> ScriptedWarehouse::notebook(const std::string& path, std::uint64_t, const Errand&) {
  looked_up.push_back(path);
  co_return "print(1)";
}

std::shared_ptr<const Settings> test_settings(std::string_view from, std::string_view to) {
  std::string text(policy_file);
  text.replace(text.find(from), from.size(), to);
  return read_settings(text, "test.yaml", "/etc/sluice");
}

Call Rig::call_of(const std::string& tool) const {
  return {.settings = settings,
          .access = settings->policy.find(principal),
          .identified_by = "token",
          .entrance = "http",
          .client = "agent/1",
          .address = "192.0.2.1:4000",
          .tool = tool,
          .trace_id = "trace-1"};
}

Outcome<Answer> Rig::run(const std::string& sql, const std::vector<policy::Parameter>& parameters) {
  return call("run_sql", &Gateway::run, SqlRequest{.sql = sql, .parameters = parameters, .may_hand_back = true});
}

boost::json::object Rig::last(const std::string& event) const {
  const auto records = folder.records({.event = event});
  return records.empty() ? boost::json::object() : records.back();
}

std::string Rig::log_text() const { return read_file(folder.file(1)); }

std::string name_of_failure(const Failure& failure) {
  const auto* refusal = std::get_if<policy::Refusal>(&failure);
  return std::string(refusal != nullptr ? policy::id_of(refusal->rule) : error_class(std::get<Fault>(failure).kind));
}

void expect_fields(const boost::json::object& record, std::string_view expected) {
  const boost::json::value fields = boost::json::parse(expected);
  for (const auto& field : fields.as_object()) {
    const boost::json::value* found = record.if_contains(field.key());
    EXPECT_EQ(found != nullptr ? *found : boost::json::value(), field.value())
        << field.key() << " in " << boost::json::serialize(record);
  }
}

}  // namespace sluice::proxy
