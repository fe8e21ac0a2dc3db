#include "cli/environment.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "proxy/settings.h"

namespace sluice::cli {
namespace {

// The value of SLUICE_TEST, or the error from its line number on.
std::string read_from(const std::string& text) {
  const auto file = std::filesystem::temp_directory_path() / ("sluice-env-" + std::to_string(getpid()));
  std::ofstream(file) << text;
  std::string result;
  try {
    result = read_environment(file)["SLUICE_TEST"];
  } catch (const policy::ConfigError& error) {
    result = std::string(error.what()).substr(file.string().size());
  }
  std::filesystem::remove(file);
  return result;
}

TEST(EnvFile, IsReadAsPeopleWriteIt) {
  for (const char* text : {"SLUICE_TEST=a#b=c", "# x\rSLUICE_TEST=a#b=c\r", "\uFEFFSLUICE_TEST=a#b=c\r\n",
                           "  export SLUICE_TEST = a#b=c  # why", "# x\n\nSLUICE_TEST=\"a#b=c\" # why",
                           "SLUICE_TEST=old\nSLUICE_TEST='a#b=c'", "KEY=\"one\nSLUICE_TEST=two\"\nSLUICE_TEST=a#b=c",
                           "J=\"{\\\"\"\nmy.app-key=1\nSLUICE_TEST=a#b=c"}) {
    EXPECT_EQ(read_from(text), "a#b=c") << text;
  }
  EXPECT_EQ(read_from("SLUICE_TEST= # nothing yet"), "");
}

TEST(EnvFile, FaultsNameTheLineButNotItsText) {
  EXPECT_EQ(read_from("A='1\n2'\ndapi123"), ":3: expected NAME=value");
  EXPECT_EQ(read_from("\nA=\"dapi123\nB=1"), ":2: the quote is never closed");
  EXPECT_EQ(read_from(std::string("A\0=\0", 4)), ": this is not UTF-8 text; save the file as UTF-8");
}

TEST(NoFile, StandsForAReaderWithTheDefaultGuards) {
  const auto yaml = implied_config({{"MAX_ROWS", "2,500"}, {"DATABRICKS_CATALOG", "a: {b}"}});
  const auto settings = proxy::read_settings(yaml.value(), "implied", {});
  const auto access = settings->policy.default_principal();
  EXPECT_EQ(access->limits(), policy::Limits{.rows = 2'500});
  EXPECT_EQ(settings->defaults.catalog, "a: {b}");
  EXPECT_TRUE(access->may_read({"any", "thing", "at_all"}));
  EXPECT_FALSE(access->may_write({"any", "thing", "at_all"}));
  EXPECT_FALSE(access->may_read({"system", "access", "audit"}));
}

TEST(NoFile, TakesOnlyWhatItUnderstands) {
  EXPECT_FALSE(implied_config({{"DB_BACKEND", "DuckDB"}}));
  EXPECT_THROW(implied_config({{"DB_BACKEND", "postgres"}}), policy::ConfigError);
  EXPECT_THROW(implied_config({{"MAX_ROWS", "1}, history: true"}}), policy::ConfigError);
}

}  // namespace
}  // namespace sluice::cli
