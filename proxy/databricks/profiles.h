// The profiles of ~/.databrickscfg, as Databricks' own tools read them.
#pragma once

#include "proxy/databricks/databricks.h"

namespace sluice::proxy::databricks {

struct Profiles {
  std::filesystem::path file;
  std::map<std::string, Environment, std::less<>> by_name;  // None if there is no such file.
  std::string default_name = "DEFAULT";
};

// Throws ConfigError.
Profiles read_profiles(const Environment& environment);

}  // namespace sluice::proxy::databricks
