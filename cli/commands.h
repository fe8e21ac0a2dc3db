// The commands. main.cpp reads the command line into these options; each command returns the exit status.
// A policy::ConfigError that a command throws is printed, and gives `usage`.
#pragma once

#include <optional>
#include <string>
#include <vector>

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
// Without `sql`, these read standard input.
struct QueryOptions {
  Source source;
  std::optional<std::string> sql;
  std::string format = "table";
};
struct CheckOptions {
  Source source;
  std::optional<std::string> sql;
  bool offline = false;
  bool jsonl = false;
};
struct AuditOptions {
  Source source;
  std::string dir;                                                       // Empty leaves it to the file.
  std::vector<std::string> key_files, heads;                             // For `verify`.
  std::string principal, table, rule, verdict, event, id, since, until;  // For `search` and `export`.
  std::string format;
};

Exit query_command(const QueryOptions& options);
Exit check_command(const CheckOptions& options);
Exit audit_verify_command(const AuditOptions& options);
Exit audit_search_command(const AuditOptions& options);
Exit audit_export_command(const AuditOptions& options);
Exit mcp_command(const Source& source);
Exit serve_command(const ServeOptions& options);
Exit token_new_command(const TokenOptions& options);
Exit init_command(const InitOptions& options);
Exit doctor_command(const Source& source);

}  // namespace sluice::cli
