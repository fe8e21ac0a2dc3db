#include "fixture.h"

namespace sluice::proxy {
namespace {

using Texts = std::vector<std::string>;

class Catalog : public ::testing::Test, public Rig {
 protected:
  Outcome<policy::TableInfo> table(const std::string& name) { return call("describe_table", &Gateway::table, name); }
  Outcome<Lineage> lineage(const std::string& name) {
    return call("describe_uc_table", &Gateway::lineage, policy::ObjectName{"main", "sales", name});
  }
};

TEST_F(Catalog, ListingsNameOnlyWhatIsOpen) {
  const auto catalogs = call("list_tables", &Gateway::catalogs).value();
  ASSERT_EQ(catalogs.size(), 1);
  EXPECT_EQ(catalogs[0].name, "main");
  const auto schemas = call("list_tables", &Gateway::schemas, std::string("MAIN")).value();
  ASSERT_EQ(schemas.size(), 1);
  EXPECT_EQ(schemas[0].name, "sales");

  const auto tables = call("list_tables", &Gateway::tables, policy::Namespace{"Main", "Sales"}).value();
  Texts names;
  for (const auto& found : tables) names.push_back(found.name.name);
  EXPECT_EQ(names, (Texts{"customers", "leak", "orders"}));
  EXPECT_EQ(tables[0].columns.size(), 3);
  expect_fields(last("call"), R"({"tool": "list_tables", "verdict": "allow", "lookups": ["schema main.sales"]})");
}

TEST_F(Catalog, TheWarehouseIsNeverAskedAboutWhatIsHidden) {
  EXPECT_EQ(end_of(table("vault.hr.absent")), "table");
  EXPECT_EQ(end_of(table("vault.hr.salaries")), "table");
  expect_fields(last("call"), R"({"verdict": "deny", "rule": "table", "tables": ["vault.hr.salaries"]})");
  EXPECT_EQ(end_of(call("list_tables", &Gateway::schemas, std::string("vault"))), "table");
  EXPECT_EQ(end_of(call("list_tables", &Gateway::tables, policy::Namespace{"main", "hr"})), "table");
  EXPECT_EQ(end_of(lineage("secrets")), "table");
  EXPECT_EQ(end_of(run("SELECT * FROM vault.hr.salaries")), "table");
  EXPECT_EQ(warehouse.looked_up, Texts());
  EXPECT_EQ(end_of(table("absent")), "not_found");
}

TEST_F(Catalog, ADescriptionHoldsNoTraceOfWhatIsHidden) {
  const auto customers = table("customers").value();
  EXPECT_EQ(customers.columns.size(), 3);
  EXPECT_EQ(customers.primary_key, Texts());
  EXPECT_FALSE(customers.approximate_rows);

  const auto orders = table("`Orders`").value();
  ASSERT_EQ(orders.foreign_keys.size(), 1);
  EXPECT_EQ(orders.foreign_keys[0].parent_columns, Texts{"id"});
  EXPECT_EQ(orders.approximate_rows, 70);
  EXPECT_EQ(table("leak").value().dependencies->tables, std::vector{orders.name});

  const Lineage around = lineage("orders").value();
  EXPECT_EQ(around.upstream, std::vector{customers.name});
  EXPECT_TRUE(around.downstream.empty());
}

TEST_F(Catalog, AMaskedColumnHasTheTypeThatResultsGiveIt) {
  for (const auto& [mask, type] : {std::pair("id: hash", "STRING"), {"id: last4", "STRING"}, {"id: redact", "INT"}}) {
    settings = test_settings("email: hash", mask);
    EXPECT_EQ(table("customers").value().columns.at(0).type, type) << mask;
  }
}

TEST_F(Catalog, NothingIsShownWithoutARecord) {
  disk.first_failure = 0;
  EXPECT_EQ(end_of(table("orders")), "audit");
}

TEST_F(Catalog, ShowIsAnsweredFromTheFilteredCatalog) {
  const std::string tables = std::get<ResultSet>(run("SHOW TABLES").value()).to_json();
  EXPECT_TRUE(tables.contains("orders") && !tables.contains("secrets")) << tables;
  EXPECT_EQ(warehouse.executed, Texts());
  EXPECT_EQ(folder.records().size(), 2);
  expect_fields(last("decision"), R"({"kind": "metadata", "sql_sent": null})");
}

TEST_F(Catalog, TheStatementBehindLineageIsRecordedFirst) {
  warehouse.lineage_statement = check_offline(call_of(""), {.sql = "SELECT 1"}).verdict->front();
  warehouse.on_execute = [&](const auto&, const RunOptions& options) {
    EXPECT_TRUE(log_text().substr(0, disk.flushed_bytes).contains(options.audit_id));
  };
  ASSERT_EQ(end_of(lineage("orders")), "ok");
  expect_fields(last("decision"), R"({"author": "sluice", "principal": "ada"})");
  expect_fields(last("outcome"), R"({"returned": false, "statement_id": "statement-1"})");
  disk.first_failure = 0;
  EXPECT_EQ(end_of(lineage("orders")), "audit");
  EXPECT_EQ(warehouse.executed.size(), 1);
}

TEST_F(Catalog, ANotebookIsReadUnderTheRolesPrefixes) {
  EXPECT_EQ(end_of(call("read_notebook", &Gateway::notebook, std::string("/Workspace/Shared/../Users/x"))),
            "file_access");
  EXPECT_EQ(warehouse.looked_up, Texts());
  EXPECT_EQ(call("read_notebook", &Gateway::notebook, std::string("/Workspace/Shared/etl")).value(), "print(1)");
  expect_fields(last("decision"), R"({"path": "/Workspace/Shared/etl"})");
  expect_fields(last("outcome"), R"({"bytes": 8})");
}

TEST_F(Catalog, TheWarehouseCompletesTheDefaultNamespace) {
  for (const auto& [stated, expected] :
       std::vector<std::pair<std::string, std::string>>{{"", "vault.hr"},
                                                        {", catalog: Vault", "vault.hr"},
                                                        {", catalog: main", "main.default"},
                                                        {", schema: s", "vault.s"}}) {
    settings = test_settings(", catalog: main, schema: sales", stated);
    const auto found = call("list_tables", &Gateway::default_namespace).value();
    EXPECT_EQ(found.catalog + '.' + found.schema, expected);
  }
}

}  // namespace
}  // namespace sluice::proxy
