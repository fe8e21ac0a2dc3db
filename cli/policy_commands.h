// The commands that treat the policy as code, and the one that looks for what went round it.
#pragma once

#include "cli/commands.h"

namespace sluice::cli {

struct PolicyTestOptions {
  Source source;  // Empty leaves it to the test file.
  std::string file;
  std::string junit;
  bool require_coverage = false;
};
// Which records to read.
struct TrafficOptions {
  Source source;
  std::vector<std::string> dirs;  // None leaves it to the file.
  std::string since, until;
  bool ask_catalog = false;
};
struct ReplayOptions {
  TrafficOptions traffic;
  std::string format = "table";
  std::vector<std::string> fail_on{"refused", "allowed", "undetermined"};
};
struct ShowOptions {
  Source source;
  std::vector<std::string> roles;
  std::string table;
  std::string format = "table";
};
struct ReconcileOptions {
  TrafficOptions traffic;
  std::vector<std::string> identities;  // None asks Databricks who each credential is.
  std::string delay = "1h";
  std::string format = "table";
};

Exit policy_test_command(const PolicyTestOptions& options);
Exit policy_replay_command(const ReplayOptions& options);
Exit policy_suggest_command(const TrafficOptions& options);
Exit policy_show_command(const ShowOptions& options);
Exit audit_reconcile_command(const ReconcileOptions& options);

}  // namespace sluice::cli
