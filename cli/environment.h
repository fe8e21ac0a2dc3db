// The process's environment, --env-file, and what they stand for when there is no configuration file.
#pragma once

#include <optional>
#include <string>

#include "proxy/databricks/databricks.h"

namespace sluice::cli {

// The process's variables, overlaid by those of `env_file` unless it is empty. A variable with no value is left out.
// Throws ConfigError.
proxy::Environment read_environment(const std::string& env_file);

// The YAML that stands for "no file": read-only, with every default guard, over whatever the credential can see.
// Absent if the environment asks for the demo. Throws ConfigError.
std::optional<std::string> implied_config(const proxy::Environment& environment);

}  // namespace sluice::cli
