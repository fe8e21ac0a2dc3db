#include "proxy/databricks/error_text.h"

#include <gtest/gtest.h>

namespace sluice::proxy::databricks {
namespace {

TEST(ErrorFilter, KeepsWhatHelpsAndNothingThatTheStatementLacks) {
  const std::vector<policy::Parameter> parameters{{.name = "day", .value = "monday"},
                                                  {.name = "key", .value = "k3yk3y", .secret = true}};
  const ErrorFilter filter("SELECT `sn`, sum(`total`), :day, :key FROM `main`.`sales`.`report`", parameters);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"[UNRESOLVED_COLUMN.WITH_SUGGESTION] No column `sn`. Did you mean one of the following? [`ssn`]. SQLSTATE: "
       "42703; line 1 pos 7;\n'Project ['sn]\n+- Relation [ssn#1]",
       "[UNRESOLVED_COLUMN.WITH_SUGGESTION] No column `sn`. SQLSTATE: 42703"},
      {"\n[PARSE_SYNTAX_ERROR] Error near 'total'. SQLSTATE: 42601 (line 1, pos 0)\n\n== SQL ==\nSELECT `sn`",
       "[PARSE_SYNTAX_ERROR] Error near 'total'. SQLSTATE: 42601"},
      {"[TABLE_OR_VIEW_NOT_FOUND] `main`.`hr`.`salaries` is gone. SQLSTATE: 42P01",
       "[TABLE_OR_VIEW_NOT_FOUND] `main`.<hidden>.<hidden> is gone. SQLSTATE: 42P01"},
      {"[INSUFFICIENT_PERMISSIONS] Insufficient privileges:\nUser doesn't have SELECT on 'main.sales.report'. "
       "SQLSTATE: 42501",
       "[INSUFFICIENT_PERMISSIONS] Insufficient privileges: User doesn't have SELECT on 'main.sales.report'. SQLSTATE: "
       "42501"},
      {"ada@example.com cannot read main.hr.salaries, or main.sales.report.",
       "<hidden> cannot read <hidden>, or main.sales.report."},
      {R"x([DATATYPE_MISMATCH] "sum(total)" is "DECIMAL(10,2)", not 'monday'. SQLSTATE: 42K09)x",
       R"x([DATATYPE_MISMATCH] "sum(total)" is "DECIMAL(10,2)", not 'monday'. SQLSTATE: 42K09)x"},
      {R"x([DATATYPE_MISMATCH] Cannot resolve "sum(k3yk3y)" or k3yk3y. SQLSTATE: 42K09)x",
       R"x([DATATYPE_MISMATCH] Cannot resolve "sum(***)" or ***. SQLSTATE: 42K09)x"},
      {"Cannot read abfss://box@lake.dfs.core.windows.net/hr/part-0 or /mnt/hr/x and/or dbfs:/hr.",
       "Cannot read <hidden> or <hidden> and/or <hidden>"},
      {"For input string: \"O\"Brien\" here\n\tat Parser.run", "For input string: <hidden> here"},
      {"java.lang.IllegalStateException: Ada",
       "It failed while running. Databricks' own words are withheld, since they may quote a row."},
      {"Bad value 'never closed", "Bad value <hidden>"},
      {"[DUPLICATED_MAP_KEY] Duplicate map key Ada was found. SQLSTATE: 23505",
       "[DUPLICATED_MAP_KEY] It failed while running. Databricks' own words are withheld, since they may "
       "quote a row. SQLSTATE: 23505"},
      {"[DIVIDE_BY_ZERO] Ada SQLSTATE: 42000 SQLSTATE: 22012\n== SQL (line 1) ==\nSELECT 'SQLSTATE: 42000'",
       "[DIVIDE_BY_ZERO] Division by zero. try_divide gives NULL there. SQLSTATE: 22012"},
  };
  for (const auto& [message, expected] : cases) EXPECT_EQ(filter.clean(message), expected);
}

TEST(ErrorFilter, WithoutTheStatementItCannotKnowTheSecrets) {
  EXPECT_EQ(ErrorFilter().clean("[X] Cannot resolve \"sha2(k3yk3y)\".", "42K09"),
            "[X] Cannot resolve <hidden>. SQLSTATE: 42K09");
}

TEST(ErrorFilter, IsBounded) { EXPECT_LT(ErrorFilter().clean(std::string(1'000'000, 'x')).size(), 3'000U); }

TEST(Plans, LoseTheirLocationsButNotTheirArithmetic) {
  EXPECT_EQ(without_locations("Location: PreparedDeltaFileIndex(1 paths)[s3://lake/my hr, s3://b], Format: Parquet\n"
                              "Location: InMemoryFileIndex [file:/tmp/x]\nPath: /Volumes/a/b\n(total#1 / 2) a/b 1:2"),
            "Location: PreparedDeltaFileIndex(1 paths)[<hidden>], Format: Parquet\n"
            "Location: InMemoryFileIndex [<hidden>]\nPath: <hidden>\n(total#1 / 2) a/b 1:2");
}

}  // namespace
}  // namespace sluice::proxy::databricks
