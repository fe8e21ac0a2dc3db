// A file of tests for a policy; docs/policy-as-code.md has its format. Faults in it are thrown as policy::ConfigError.
#pragma once

#include "policy/setting.h"
#include "proxy/review/trial.h"

namespace sluice::proxy {
struct Settings;
}  // namespace sluice::proxy

namespace sluice::proxy::review {

struct TestResult {
  std::string name;
  int line = 0;
  std::vector<std::string> failure;  // Lines for people; none if it passed.
};

struct TestRun {
  std::vector<TestResult> results;
  std::vector<const policy::Clause*> unexercised;  // In the file's order.
};

// The setting that names the policy file, if there is one.
std::optional<policy::Setting> policy_named_in(const policy::Setting& root);

TestRun run_tests(const policy::Setting& root, const Settings& settings);

}  // namespace sluice::proxy::review
