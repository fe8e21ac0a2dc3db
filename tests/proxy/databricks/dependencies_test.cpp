#include "proxy/databricks/dependencies.h"

#include <gtest/gtest.h>

namespace sluice::proxy::databricks {
namespace {

TEST(Dependencies, ADefinitionThatReadsAPathReachesOutside) {
  const json::value empty_list = json::object();
  for (const char* definition : {"SELECT * FROM delta.`s3://lake/hr`",
                                 "WITH a AS (SELECT * FROM READ_FILES('/Volumes/a')) SELECT * FROM a -- why",
                                 "1 + (SELECT count(*) FROM csv.`/mnt/hr`)"}) {
    EXPECT_TRUE(dependencies_of(empty_list, definition).value().reaches_outside) << definition;
  }
  for (const char* definition : {"SELECT 'read_files(s3://lake)' AS `a/b` FROM a.b.c", "x * 2", "import os", ""}) {
    EXPECT_FALSE(dependencies_of(empty_list, definition).value().reaches_outside) << definition;
  }
}

TEST(Dependencies, OnlyABodyOfPureBuiltInsReadsNothing) {
  for (const char* definition : {"x * 2", "SELECT TRIM(upper(name)) -- why", "WITH a AS (SELECT 1) SELECT * FROM a"}) {
    EXPECT_TRUE(reads_nothing(definition)) << definition;
  }
  for (const char* definition : {"SELECT max(a) FROM t", "other(x)", "a.b.upper(x)", "ai_query('m', x)", "import os",
                                 "SELECT * FROM IDENTIFIER(x)", "1); SELECT (SELECT a FROM t", ""}) {
    EXPECT_FALSE(reads_nothing(definition)) << definition;
  }
}

}  // namespace
}  // namespace sluice::proxy::databricks
