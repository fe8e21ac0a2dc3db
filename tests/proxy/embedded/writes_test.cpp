// What writes.txt cannot say: the shape of results, the catalog, the policy, and several statements at once.
#include <future>

#include "embedded_fixture.h"

namespace sluice::proxy {
namespace {

using namespace std::chrono_literals;

TEST(Writes, ReportAsDatabricksDoes) {
  const Embedded demo;
  const auto columns = [&](const char* sql) {
    std::string names;
    const ResultSet result = demo.run(sql).value();
    for (const ResultColumn& column : result.columns()) names += column.name + " " + column.type + ";";
    return names;
  };
  const std::string affected = "num_affected_rows BIGINT;", inserted = "num_inserted_rows BIGINT;";
  EXPECT_EQ(columns("CREATE TABLE t AS SELECT 1 AS n"), affected + inserted);
  EXPECT_EQ(columns("INSERT INTO t VALUES (2)"), affected + inserted);
  EXPECT_EQ(columns("UPDATE t SET n = 3"), affected);
  EXPECT_EQ(columns("DELETE FROM t"), affected);
  EXPECT_EQ(columns("MERGE INTO t USING (SELECT 1 AS n) s ON false WHEN NOT MATCHED THEN INSERT *"),
            affected + "num_updated_rows BIGINT;num_deleted_rows BIGINT;" + inserted);
}

TEST(Writes, ShowInTheCatalog) {
  const Embedded demo;
  EXPECT_EQ(demo.rows("CREATE TABLE main.scratch.t AS SELECT :n AS n FROM range(3)", {{"n", "1.5", "DECIMAL(3,1)"}}),
            "[]");
  EXPECT_EQ(demo.rows("INSERT INTO main.scratch.t VALUES (:n)", {{"n", "2"}}), "[[1,1]]");
  EXPECT_EQ(run_blocking(demo.warehouse->catalogs(demo.errand)).value().at(0).name, "main");
  EXPECT_EQ(run_blocking(demo.warehouse->schemas("main", demo.errand)).value().at(0).name, "scratch");
  const auto table = run_blocking(demo.warehouse->tables({"main", "scratch"}, demo.errand)).value().at(0);
  EXPECT_EQ(table.columns.at(0).type, "DECIMAL(3,1)");
  EXPECT_EQ(table.approximate_rows, 4U);
}

TEST(Writes, CopyOnlyWhatThePrincipalSees) {
  const Embedded demo("{}", {},
                      ", columns: {samples.logistics.lanes: {origin: last4, miles: deny}}"
                      ", rows: {samples.logistics.lanes: lane_id = 1}");
  EXPECT_EQ(demo.rows("CREATE TABLE t AS SELECT * FROM lanes"), "[]");
  EXPECT_EQ(demo.rows("INSERT INTO t SELECT * FROM lanes"), "[[1,1]]");
  EXPECT_EQ(demo.rows("MERGE INTO t USING lanes ON false WHEN NOT MATCHED THEN INSERT *"), "[[1,0,0,1]]");
  EXPECT_EQ(demo.rows("UPDATE t SET origin = (SELECT max(origin) FROM lanes)"), "[[3]]");
  EXPECT_EQ(demo.rows("SELECT DISTINCT * FROM t"), R"([[1,"****cago","Dallas"]])");
}

TEST(Writes, AtOnceLoseNothingAndAreSeenWhole) {
  const Embedded demo;
  EXPECT_EQ(demo.rows("CREATE TABLE t AS SELECT id, 0 AS n FROM range(100)"), "[]");
  const auto add = [&] {
    for (int i = 0; i < 5; ++i) EXPECT_EQ(demo.rows("UPDATE t SET n = n + 1"), "[[100]]");
  };
  const std::array writers{std::async(std::launch::async, add), std::async(std::launch::async, add)};
  for (int i = 0; i < 10; ++i) EXPECT_EQ(demo.rows("SELECT count(*) FROM t a JOIN t b USING (id, n)"), "[[100]]");
  for (const auto& writer : writers) writer.wait();
  EXPECT_EQ(demo.rows("SELECT DISTINCT n FROM t"), "[[10]]");
}

TEST(Writes, PastALimitChangeNothing) {
  Embedded demo("{memory: 40MB}");
  EXPECT_EQ(demo.rows("CREATE TABLE t AS SELECT 1L AS n"), "[]");
  EXPECT_HOLDS(demo.rows("INSERT INTO t SELECT id FROM range(2000000000)"), "[OUT_OF_MEMORY]");
  demo.options.time_limit = 100ms;
  EXPECT_HOLDS(demo.rows("INSERT OVERWRITE t SELECT sum(a.id % 2 + b.id) FROM range(3000000) a, range(3000000) b"),
               "Refused (timeout)");
  demo.options.time_limit = 2min;
  EXPECT_EQ(demo.rows("INSERT INTO t VALUES (2)"), "[[1,1]]");
  EXPECT_EQ(demo.rows("SELECT n FROM t ORDER BY n"), "[[1],[2]]");
}

TEST(Writes, FreeTheRowsThatTheyReplace) {
  const Embedded demo("{memory: 40MB}");
  for (int i = 0; i < 12; ++i) EXPECT_EQ(demo.rows("CREATE OR REPLACE TABLE t AS SELECT id FROM range(1000000)"), "[]");
}

}  // namespace
}  // namespace sluice::proxy
