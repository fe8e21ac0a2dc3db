// The commands. main.cpp reads the command line into these options; each command returns the exit status.
// A policy::ConfigError that a command throws is printed, and gives `usage`.
#pragma once

#include <optional>
#include <string>

namespace sluice::cli {

enum class Exit { done = 0, refused = 1, usage = 2, warehouse = 3 };

// Where the settings come from, and as whom to act.
struct Source {
  std::string config;
  bool demo = false;
  std::string env_file;
  std::string principal;
};

struct ServeOptions {
  Source source;
  std::string listen;          // Empty leaves it to the file.
  std::string metrics_listen;  // Likewise.
};
struct TokenOptions {
  std::string expires;  // Empty, a date, or a duration such as 90d.
};
struct InitOptions {
  std::string file = "sluice.yaml";
};

Exit mcp_command(const Source& source);
Exit serve_command(const ServeOptions& options);
Exit token_new_command(const TokenOptions& options);
Exit init_command(const InitOptions& options);
Exit doctor_command(const Source& source);

}  // namespace sluice::cli
