// Checks a connection step by step, for whoever runs Sluice. It runs no statement, so it starts no warehouse.
#pragma once

#include <string>
#include <vector>

#include "proxy/databricks/databricks.h"

namespace sluice::proxy {

struct Finding {
  enum class Level { ok, note, failed };

  Level level = Level::ok;
  std::string subject;
  std::string detail;  // It may hold Databricks' own words.
  std::string advice;
};

// Throws ConfigError if there is no host or credential to try.
std::vector<Finding> diagnose_databricks(const DatabricksSettings& settings, const Environment& environment);

}  // namespace sluice::proxy
