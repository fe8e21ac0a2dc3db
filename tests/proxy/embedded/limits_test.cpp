// Large statements, the limits on time, memory and rows, and what DuckDB itself is kept from.
#include <future>

#include "embedded_fixture.h"
#include "proxy/embedded/engine/workers.h"

namespace sluice::proxy {
namespace {

using namespace std::chrono_literals;

constexpr const char* endless = "SELECT sum(a.id * 2 + b.id % 3) FROM range(3000000) a, range(3000000) b";

// The pattern so many times, with its number in place of #.
std::string repeated(int count, const std::string& pattern, const std::string& separator) {
  std::string text;
  for (int i = 1; i <= count; ++i) {
    std::string item = pattern;
    if (item.contains('#')) item.replace(item.find('#'), 1, std::to_string(i));
    text += (i == 1 ? "" : separator) + item;
  }
  return text;
}

TEST(LongStatements, WithFlatChainsAreAnswered) {
  const Embedded demo;
  EXPECT_EQ(demo.rows("SELECT count(*) FROM lanes WHERE " + repeated(1'500, "miles = #", " OR ")), "[[18]]");
  EXPECT_EQ(demo.rows("SELECT count(*) FROM lanes WHERE miles IN (" + repeated(3'000, "#", ",") + ")"), "[[20]]");
  EXPECT_EQ(demo.rows("SELECT sum(n) FROM (" + repeated(300, "SELECT # AS n", " UNION ALL ") + ")"), "[[45150]]");
  EXPECT_EQ(demo.rows("SELECT " + repeated(1'200, "id", " + ") + " FROM range(2, 3)"), "[[2400]]");
  EXPECT_EQ(demo.rows("SELECT length(" + repeated(1'200, "id", " || ") + ") FROM range(1)"), "[[1200]]");
}

TEST(LongStatements, DoNotDoubleWithEachNestedCall) {
  const Embedded demo;
  for (const auto& [before, after] :
       std::initializer_list<std::pair<const char*, const char*>>{{"nullif(", ", 0)"},
                                                                  {"CASE ", " WHEN 0 THEN 0 WHEN 1 THEN 1 END"},
                                                                  {"int(", " BETWEEN 1 AND 2)"},
                                                                  {"int(", " IN (1, id + 5))"},
                                                                  {"int(nanvl(", ", 0))"},
                                                                  {"coalesce(", ", 0)"},
                                                                  {"transform(array(", "), v -> v)[0]"}}) {
    EXPECT_EQ(demo.rows("SELECT " + repeated(28, before, "") + "id" + repeated(28, after, "") + " FROM range(1, 2)"),
              "[[1]]")
        << before << after;
  }
}

TEST(LongStatements, DoNotDoubleWithEachCommonTable) {
  const Embedded demo;
  std::string joins = "WITH t0 AS (SELECT id FROM range(2))", structs = joins;
  for (int i = 0; i < 30; ++i) {
    const std::string before = "t" + std::to_string(i), head = ", t" + std::to_string(i + 1) + " AS (SELECT ";
    joins += head + "id FROM " + before + " a JOIN " + before + " b USING (id))";
    structs += head + "struct(id AS a, id AS b) AS id FROM " + before + ")";
  }
  EXPECT_EQ(demo.rows(joins + " SELECT count(*) FROM t30"), "[[2]]");
  EXPECT_HOLDS(demo.rows(structs + " SELECT count(*) FROM t30"), "Refused (too_large)");
}

TEST(LongStatements, ThatDoubleThroughAliasesAreRefused) {
  const Embedded demo;
  std::string sql = "SELECT id AS a0";
  for (int i = 0; i < 40; ++i)
    sql += ", a" + std::to_string(i) + " + a" + std::to_string(i) + " AS a" + std::to_string(i + 1);
  EXPECT_HOLDS(demo.rows(sql + " FROM range(1)"), "Refused (too_large)");
}

TEST(TimeLimit, StopsDuckDBAndKernelsAlike) {
  Embedded embedded;
  embedded.options.time_limit = 100ms;
  for (const char* sql : {endless, "SELECT repeat('a', 60) RLIKE '(a|aa)+b'",
                          "SELECT levenshtein(repeat('a', 300000), repeat('b', 300000))"}) {
    EXPECT_HOLDS(embedded.rows(sql), "Refused (timeout)") << sql;
  }
  embedded.options.time_limit = 2min;
  EXPECT_EQ(embedded.rows("SELECT count(*) FROM lanes"), "[[20]]");
}

// As when DuckDB plans a statement, and does not look at the time.
TEST(TimeLimit, HoldsForAJobThatDoesNotStop) {
  const embedded::Database database(100'000'000);
  std::promise<void> started, released;
  std::promise<bool> done, committed;
  std::stop_source source;
  embedded::Workers workers(database);
  workers.submit({Clock::time_point::max(), source.get_token(),
                  [&](const embedded::Turn& turn) {
                    started.set_value();
                    released.get_future().wait();
                    committed.set_value(turn.commit());
                  },
                  [&](bool has_run) { done.set_value(has_run); }});
  started.get_future().wait();
  source.request_stop();
  EXPECT_FALSE(done.get_future().get());
  released.set_value();
  EXPECT_FALSE(committed.get_future().get());
}

TEST(Stop, CancelsOneStatementWhileOthersRun) {
  Embedded embedded;
  std::stop_source source;
  embedded.errand.stop = source.get_token();
  auto running = std::async(std::launch::async, [&] { return embedded.rows(endless); });
  EXPECT_EQ(embedded.rows("SELECT count(*) FROM lanes"), "[[20]]");
  source.request_stop();
  EXPECT_EQ(running.get(), "The statement was cancelled.");
}

TEST(MemoryLimit, FailsTheStatementAlone) {
  const Embedded embedded("{memory: 40MB}");
  EXPECT_HOLDS(embedded.rows("SELECT count(DISTINCT id) FROM range(2000000000)"), "[OUT_OF_MEMORY]");
  EXPECT_EQ(embedded.rows("SELECT count(*) FROM lanes"), "[[20]]");
}

TEST(Cap, CutsTheResultAndSaysSo) {
  Embedded embedded;
  const ResultSet by_rows = embedded.run("SELECT * FROM shipments").value();
  EXPECT_EQ(by_rows.row_count(), 1'000U);
  EXPECT_TRUE(by_rows.truncated());
  embedded.options.cap.bytes = 25;
  EXPECT_EQ(embedded.rows("SELECT repeat('a', 8) FROM range(100000000000)"), R"([["aaaaaaaa"],["aaaaaaaa"]])");
  EXPECT_EQ(embedded.rows("SELECT upper(id) FROM range(1)"), R"([["0"]])");
}

TEST(RowFilter, KeepsEveryOuterExpressionFromHiddenRows) {
  const Embedded embedded("{}", {},
                          ", rows: {samples.logistics.lanes: 'upper(origin) <> \"MIAMI\" AND miles % 1000 <> 272'}");
  const std::string trap = "1 / (lane_id - 19) < 5";
  for (const std::string& sql :
       {"SELECT count(*) FROM lanes WHERE " + trap,
        std::string("SELECT count(*) FROM lanes WHERE if(lane_id = 19, 2147483647, 0) + lane_id > 0"),
        "SELECT count(*) FROM lanes JOIN (SELECT 1) ON " + trap, "SELECT count_if(" + trap + ") FROM lanes",
        "SELECT count(*) FROM (SELECT " + trap + " AS ok FROM lanes ORDER BY ok LIMIT 50) WHERE ok"}) {
    EXPECT_EQ(embedded.rows(sql), "[[19]]") << sql;
  }
}

TEST(LockedDatabase, ReachesNoFileExtensionOrSetting) {
  embedded::Database database(100'000'000);
  database.lock({std::filesystem::absolute("LICENSE").string()});
  embedded::Connection connection(database);
  const auto read = [](const char* file) {
    return "SELECT 'yes' FROM read_text('" + std::filesystem::absolute(file).string() + "')";
  };
  EXPECT_EQ(connection.texts(read("LICENSE"), 1).size(), 1U);
  for (const std::string& sql :
       std::vector<std::string>{read("CMakeLists.txt"), "SET enable_external_access = true", "SET memory_limit = '9GB'",
                                "LOAD 'absent.duckdb_extension'", "SELECT 1; SELECT 2"}) {
    EXPECT_THROW(connection.run(sql), embedded::EngineError) << sql;
  }
}

TEST(Demo, DescribesItself) {
  const Embedded embedded;
  const auto schemas = run_blocking(embedded.warehouse->schemas("samples", embedded.errand)).value();
  EXPECT_EQ(schemas.size(), 3U);
  for (const NamespaceInfo& schema : schemas) {
    EXPECT_NE(schema.comment, "");
    const auto tables = run_blocking(embedded.warehouse->tables({"samples", schema.name}, embedded.errand)).value();
    for (const policy::TableInfo& table : tables) {
      const std::string count = std::to_string(table.approximate_rows.value());
      EXPECT_EQ(
          embedded.rows("SELECT count(*), count(DISTINCT " + table.primary_key.at(0) + ") FROM " + dotted(table.name)),
          "[[" + count + "," + count + "]]");
      EXPECT_TRUE(embedded.run("SELECT * FROM " + dotted(table.name)));
      for (const policy::ColumnInfo& column : table.columns) EXPECT_NE(column.comment, "");
    }
  }
  const Lineage lineage =
      run_blocking(embedded.warehouse->lineage({"samples", "logistics", "shipments"}, embedded.errand)).value();
  EXPECT_EQ(lineage.upstream.size(), 2U);
  EXPECT_EQ(lineage.downstream.size(), 1U);
  EXPECT_HOLDS(
      run_blocking(embedded.warehouse->notebook(lineage.entities.at(0).notebook_path, 10'000, embedded.errand)).value(),
      "shipments");
}

}  // namespace
}  // namespace sluice::proxy
