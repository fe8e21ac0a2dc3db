#pragma once

#include "proxy/databricks/connection.h"
#include "proxy/failure.h"

namespace sluice::proxy::databricks {

// Asks the `databricks` program for the profile's access token, on a thread of its own.
Task<Outcome<std::string>> token_from_cli(const CliLogin& login);

}  // namespace sluice::proxy::databricks
