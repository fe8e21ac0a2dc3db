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

}  // namespace
}  // namespace sluice::proxy::databricks
