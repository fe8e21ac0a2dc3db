#include <fstream>

#include "embedded_fixture.h"
#include "proxy/crypto.h"
#include "proxy/embedded/engine/database.h"
#include "proxy/paths.h"

namespace sluice::proxy {
namespace {

namespace fs = std::filesystem;

class Files : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder); }
  void TearDown() override { fs::remove_all(folder); }

  void write(const std::string& name, const std::string& text) const {
    fs::create_directories((folder / name).parent_path());
    std::ofstream(folder / name, std::ios::binary) << text;
  }

  // Runs DuckDB's own SQL, with @ for the folder.
  void prepare(const std::vector<std::string>& statements) const {
    const embedded::Database database(100'000'000);
    embedded::Connection connection(database);
    for (std::string sql : statements)
      connection.run(sql.contains('@') ? sql.replace(sql.find('@'), 1, folder.string()) : sql);
  }

  // The answer for one table, or why the warehouse does not start.
  std::string served(const std::string& table, const std::string& sql = "SELECT * FROM main.s.t") const {
    try {
      return Embedded("{tables: {main.s.t: " + table + "}}", folder).rows(sql);
    } catch (const policy::ConfigError& error) {
      return error.what();
    }
  }

  std::string csv(const std::string& text, const std::string& keys = "") const {
    write("t.csv", text);
    return served("{path: t.csv" + keys + "}", "SELECT id, name, price, day FROM main.s.t");
  }

  const fs::path folder = fs::temp_directory_path() / ("sluice-" + random_hex(8));
};

TEST_F(Files, CsvAsPeopleSaveItGivesOneResult) {
  const std::string wanted = R"([[1,"Zoë, B",1234.5,"2026-02-01"],[2,null,7.0,"2026-02-03"]])";
  const std::string rows = "1,\"Zoë, B\",1234.5,2026-02-01\n2,,7,2026-02-03\n";
  EXPECT_EQ(csv("id,name,price,day\n" + rows), wanted);
  EXPECT_EQ(csv("\xEF\xBB\xBFid;name;price;day\r\n1;Zoë, B;1234.5;2026-02-01\r\n2;;7;2026-02-03\r\n"), wanted);
  EXPECT_EQ(csv("Price list\n\nid,name,price,day\n" + rows), wanted);
  EXPECT_EQ(csv("Price list,,,\nid,name,price,day\n" + rows, ", csv: {skip_rows: 1}"), wanted);
  EXPECT_EQ(
      csv("id;name;price;day\n1;Zoë, B;1234.5;1-Feb-2026\n2;;7;03-FEB-2026\n", ", csv: {date_format: '%d-%b-%Y'}"),
      wanted);
  EXPECT_EQ(csv("id;name;price;day\n1;Zo\xEB, B;1.234,5;01.02.2026\n2;n/a;7;03.02.2026\n",
                ", csv: {encoding: latin-1, decimal_separator: ',', thousands_separator: ., date_format: '%d.%m.%Y', "
                "null_text: n/a}"),
            wanted);
  EXPECT_EQ(csv("id,name,price,day\n1,a,1.5,01/02/2026\n2,b,2,28/02/2026\n",
                ", columns: {id: {type: STRING}, price: {type: 'DECIMAL(5,2)'}}"),
            R"([["1","a",1.50,"2026-02-01"],["2","b",2.00,"2026-02-28"]])");
}

TEST_F(Files, CsvThatCouldBeMisreadStopsTheStart) {
  EXPECT_HOLDS(csv("Price list,,,\nid,name,price,day\n1,a,1,2026-02-01\n"),
               "warehouse.tables.main.s.t: line 1 does not look like the columns' names");
  EXPECT_HOLDS(csv("1,a,1,2026-02-01\n2,b,1,2026-02-01\n"), "csv.header");
  EXPECT_HOLDS(csv("id,name,price,day\n1,a,1,01/02/2026\n"),
               "the column day holds '01/02/2026': it can be read in several orders");
  EXPECT_HOLDS(csv("id;name;price;day\n1;a;1,5;2026-02-01\n2;b;7;2026-02-01\n"), "the column price holds '1,5'");
  EXPECT_HOLDS(csv("id;name;price;day\n1;a;1.234;2026-02-01\n"), "the point may mark thousands");
  EXPECT_HOLDS(csv("id,name,price,day\n1,a,1,2026-02-01\nTotal,,1,\n"), "the column id holds 'Total'");
  EXPECT_HOLDS(csv("id,name,price,day\n1,a,1,2026-02-01\n  \n2,b,1,2026-02-01\n"), "different numbers of fields");
  EXPECT_HOLDS(csv("id,name,price,day\n,,EUR,\n1,a,1,2026-02-01\n2,b,1,2026-02-01\n"), "the column price holds 'EUR'");
  EXPECT_HOLDS(csv("id,name,price,day\n1,a,1,01-Feb-2026\n"), "holds '01-Feb-2026': if that is a date");
  EXPECT_HOLDS(csv("id,name,price,day\n1,a,1,\"February 1, 2026\"\n"), "set csv.date_format");
  EXPECT_HOLDS(csv("id,name,price,day\n1,a,(1.5),2026-02-01\n2,b,1,2026-02-01\n"), "write negative numbers as -1.5");
  EXPECT_HOLDS(csv("id, name, price, day\n1, a, 1, 2026-02-01\n"), "a space follows each delimiter");
  EXPECT_HOLDS(csv("id,name,price,day\n0x1F,a,1,2026-02-01\n"), "if that is a code");
  EXPECT_HOLDS(csv("id,name,price,day\n12345678901234567890123,a,1,2026-02-01\n"), "would lose digits");
  EXPECT_HOLDS(csv(""), "is empty");
  EXPECT_HOLDS(served("absent.csv"), "there is no file or folder");
}

TEST_F(Files, ManyTablesKeepTheirOwnFilesAndTheFirstFaultIsNamed) {
  std::string tables = "0.csv", all = "SELECT n FROM main.s.t";
  write("0.csv", "n\n0\n");
  for (int i = 1; i < 40; ++i) {
    const std::string number = std::to_string(i);
    write(number + ".csv", "n\n" + number + "\n");
    tables += ", main.s.t" + number + ": " + number + ".csv";
    all += " UNION SELECT n FROM main.s.t" + number;
  }
  EXPECT_EQ(served(tables, "SELECT count(*), sum(n) FROM (" + all + ")"), "[[40,780]]");
  prepare({"ATTACH '@/a.duckdb' AS a", "CREATE SCHEMA a.s", "CREATE TABLE a.s.t39 (n INT)"});
  EXPECT_HOLDS(served(tables + "}, databases: {main: a.duckdb"), "main.s.t39 is served twice");
  for (const char* name : {"3.csv", "38.csv"}) write(name, "");
  EXPECT_HOLDS(served(tables), "warehouse.tables.main.s.t3: ");
}

TEST_F(Files, AFractionIsNotRoundedToFitItsColumn) {
  EXPECT_HOLDS(csv("id,name,price,day\n1,a,1.5,2026-02-01\n", ", columns: {price: {type: INT}}"), "FAILED_READ_FILE");
  EXPECT_EQ(csv("id,name,price,day\n1,a,2.0,2026-02-01\n", ", columns: {price: {type: INT}}"),
            R"([[1,"a",2,"2026-02-01"]])");
}

TEST_F(Files, AWideCsvFileNeedsLittleMemory) {
  std::string header = "id", row = "1";
  for (int i = 0; i < 100; ++i) header += ",text" + std::to_string(i), row += ",a";
  write("t.csv", header + "\n" + row + "\n");
  EXPECT_EQ(Embedded("{memory: 100MB, tables: {main.s.t: t.csv}}", folder).rows("SELECT text99 FROM main.s.t"),
            R"([["a"]])");
}

TEST_F(Files, FoldersAreOneTable) {
  write("days/year=2025/a.csv", "n,m\n1,x\n");
  write("days/year=2026/b.csv", "m;n\ny;2\n");
  write("days/_SUCCESS", "");
  EXPECT_EQ(served("days", "SELECT * FROM main.s.t ORDER BY n"), R"([[1,"x",2025],[2,"y",2026]])");
  write("days/notes.txt", "");
  EXPECT_HOLDS(served("days"), "notes.txt does not show its format");
}

TEST_F(Files, PartitionsHaveSparksTypes) {
  write("days/n=1/day=2026-01-02/a.csv", "m\nx\n");
  write("days/n=__HIVE_DEFAULT_PARTITION__/day=2026-01-03/a.csv", "m\ny\n");
  EXPECT_EQ(served("days", "SELECT n, day, typeof(n), typeof(day) FROM main.s.t ORDER BY m"),
            R"([[1,"2026-01-02","int","date"],[null,"2026-01-03","int","date"]])");
  write("days/n=2/a.csv", "m\nz\n");
  EXPECT_HOLDS(served("days"), "only some of its files are in a folder day=");
}

TEST_F(Files, JsonAsPeopleSaveItGivesOneResult) {
  for (const std::string text :
       {"{\"a\": 1}\r\n{\"a\": \"x\"}", R"([{"a": 1}, {"a": "x"}])", "\xEF\xBB\xBF[{\"a\": 1}, {\"a\": \"x\"}]"}) {
    write("t.json", text);
    EXPECT_EQ(served("t.json"), R"([["1"],["x"]])") << text;
  }
  write("t.json", R"([{"id": 1}, {"ID": 2}])");
  EXPECT_HOLDS(served("t.json"), "the field id is also written in another letter case");
}

TEST_F(Files, JsonKeepsItsNestingAndText) {
  write("t.jsonl",
        R"({"who": {"name": "Zoë", "tags": ["a"]}, "day": "01-02-2026", "id": "6F9619FF-8B86-D011-B42D-00C04FC964FF"})"
        "\n"
        R"({"who": null, "late": 1})");
  EXPECT_EQ(
      served("t.jsonl", "SELECT who, who.tags[0], day, id, late FROM main.s.t"),
      R"([[{"name":"Zoë","tags":["a"]},"a","01-02-2026","6F9619FF-8B86-D011-B42D-00C04FC964FF",null],[null,null,null,null,1]])");
}

TEST_F(Files, ParquetHasDatabricksTypes) {
  prepare(
      {"COPY (SELECT 200::UTINYINT AS u, MAP {'k': [{'x': 1.5}]} AS m, TIMESTAMPTZ '2026-03-01 10:00:00+02' AS at, "
       "TIME '10:00' AS t) TO '@/t.parquet'"});
  EXPECT_EQ(
      served("t.parquet", "SELECT *, m['k'][0].x, typeof(struct(*)) FROM main.s.t"),
      R"x([[200,{"k":[{"x":1.5}]},"2026-03-01T08:00:00.000Z","10:00:00",1.5,"struct<u:smallint,m:map<string,array<struct<x:decimal(2,1)>>>,at:timestamp,t:string>"]])x");
}

TEST_F(Files, AParquetTimestampHasAZoneUnlessTheFileSaysNot) {
  prepare({"COPY (SELECT {'a': 1} AS s, TIMESTAMP '2026-03-01' AS plain, now() AS zoned) TO '@/t.parquet'"});
  EXPECT_EQ(served("t.parquet", "SELECT typeof(plain), typeof(zoned) FROM main.s.t"),
            R"([["timestamp_ntz","timestamp"]])");
}

TEST_F(Files, ADuckDBFileIsACatalogWithItsComments) {
  prepare({"ATTACH '@/shop.duckdb' AS shop", "CREATE SCHEMA shop.Sales",
           "CREATE TABLE shop.Sales.Orders (id INT PRIMARY KEY, note VARCHAR COLLATE NOCASE)",
           "INSERT INTO shop.Sales.Orders VALUES (1, 'a'), (2, 'A')",
           "COMMENT ON COLUMN shop.Sales.Orders.note IS 'Free text.'"});
  const Embedded embedded("{databases: {main: shop.duckdb}}", folder);
  EXPECT_EQ(embedded.rows("SELECT id FROM main.sales.orders WHERE note = 'a'"), "[[1]]");
  const auto table = run_blocking(embedded.warehouse->table({"main", "sales", "orders"}, embedded.errand)).value();
  EXPECT_EQ(table->primary_key, std::vector<std::string>{"id"});
  EXPECT_EQ(table->columns.at(1).comment, "Free text.");
}

TEST_F(Files, LargeOnesAreSharedAmongThreads) {
  prepare(
      {"COPY (SELECT range AS id, hash(range) AS noise FROM range(600000)) TO '@/t.parquet' (ROW_GROUP_SIZE 30000)"});
  ASSERT_GT(fs::file_size(folder / "t.parquet"), 4'000'000U);
  const Embedded embedded("{tables: {main.s.t: t.parquet}}", folder);
  EXPECT_EQ(embedded.rows("SELECT count(*), max(upper(id)) FROM main.s.t WHERE id % 100 = 0"), R"([[6000,"99900"]])");
  EXPECT_HOLDS(embedded.rows("SELECT sum(1 / (id - 30000)) FROM main.s.t WHERE id % 10 = 0"), "[DIVIDE_BY_ZERO]");
}

TEST_F(Files, AreNeverWritten) {
  write("t.csv", "id,n\n1,2\n");
  prepare({"ATTACH '@/shop.duckdb' AS shop", "CREATE TABLE shop.orders AS SELECT 1 AS id, 2 AS n"});
  const std::string before = read_file(folder / "t.csv") + read_file(folder / "shop.duckdb");
  const Embedded embedded("{tables: {main.s.t: t.csv}, databases: {main: shop.duckdb}}", folder);
  for (const std::string table : {"main.s.t", "main.main.orders"}) {
    for (const std::string& sql : {"INSERT INTO " + table + " VALUES (3, 4)", "UPDATE " + table + " SET n = 0",
                                   "DELETE FROM " + table, "CREATE OR REPLACE TABLE " + table + " AS SELECT 5 AS id"}) {
      EXPECT_HOLDS(embedded.rows(sql), "a write to a table that is served from a file") << sql;
    }
    EXPECT_EQ(embedded.rows("CREATE OR REPLACE TABLE main.main.copy AS SELECT * FROM " + table), "[]");
    EXPECT_EQ(embedded.rows("UPDATE main.main.copy SET n = 0"), "[[1]]");
    EXPECT_EQ(embedded.rows("SELECT t.n, copy.n FROM " + table + " t, main.main.copy"), "[[2,0]]");
  }
  EXPECT_EQ(read_file(folder / "t.csv") + read_file(folder / "shop.duckdb"), before);
}

TEST_F(Files, AFileThatChangesGivesAnErrorWithoutItsPath) {
  write("secret-name.csv", "id,n\n1,2\n");
  const Embedded embedded("{tables: {main.s.t: secret-name.csv}}", folder);
  const std::string wanted =
      "[FAILED_READ_FILE] A file behind one of the tables cannot be read. Sluice's log has the cause.";
  write("secret-name.csv", "id,n\n1,2\nx,3\n");
  EXPECT_EQ(embedded.rows("SELECT * FROM main.s.t"), wanted);
  write("secret-name.csv", "n,id\n2,1\n");
  EXPECT_EQ(embedded.rows("SELECT * FROM main.s.t"), wanted);
  fs::remove(folder / "secret-name.csv");
  EXPECT_EQ(embedded.rows("SELECT * FROM main.s.t"), wanted);
}

}  // namespace
}  // namespace sluice::proxy
