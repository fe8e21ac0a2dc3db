#include <algorithm>
#include <fstream>
#include <iostream>

#include "cli/config.h"
#include "cli/policy_commands.h"
#include "cli/report_table.h"
#include "proxy/paths.h"
#include "proxy/plain_text.h"
#include "proxy/review/clauses.h"
#include "proxy/review/test_file.h"

namespace sluice::cli {
namespace {

using proxy::review::TestResult;
using proxy::review::TestRun;

Source policy_under_test(const PolicyTestOptions& options, const policy::Setting& tests) {
  const auto named = proxy::review::policy_named_in(tests);
  if (options.source.demo || !options.source.config.empty()) return options.source;
  if (!named) throw policy::ConfigError(options.file + ": name the policy with `policy: FILE`, --config or --demo");
  return {.config = proxy::read_path(*named, std::filesystem::path(options.file).parent_path())};
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : proxy::plain_text(text)) {
    escaped += std::string_view("&<>\"").contains(c) ? "&#" + std::to_string(c) + ';' : std::string(1, c);
  }
  return escaped;
}

struct Summary {
  const PolicyTestOptions& options;
  std::vector<TestResult> results;
  std::vector<std::string> unexercised;

  std::size_t failures() const {
    return static_cast<std::size_t>(
        std::ranges::count(results, false, [](const TestResult& one) { return one.failure.empty(); }));
  }
};

void write_junit(const Summary& summary) {
  const std::string file = xml_text(summary.options.file);
  std::ofstream out(summary.options.junit);
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"" << file << "\" tests=\""
      << summary.results.size() << "\" failures=\"" << summary.failures() << "\" errors=\"0\">\n";
  for (const TestResult& result : summary.results) {
    out << "<testcase name=\"" << xml_text(result.name) << "\" classname=\"" << file << "\" file=\"" << file
        << "\" line=\"" << result.line << "\">";
    if (!result.failure.empty()) {
      out << "<failure message=\"" << xml_text(result.failure.front()) << "\">";
      for (const std::string& line : result.failure) out << xml_text(line) << '\n';
      out << "</failure>";
    }
    out << "</testcase>\n";
  }
  out << "<system-out>";
  for (const std::string& rule : summary.unexercised) out << "Not exercised: " << xml_text(rule) << '\n';
  out << "</system-out>\n</testsuite>\n</testsuites>\n";
  if (!out.flush()) throw policy::ConfigError(summary.options.junit + " cannot be written");
}

void print_summary(const Summary& summary) {
  for (const TestResult& result : summary.results) {
    if (result.failure.empty()) continue;
    std::cout << "FAIL "
              << proxy::plain_text(summary.options.file + ':' + std::to_string(result.line) + ": " + result.name)
              << '\n';
    for (const std::string& line : result.failure) std::cout << "     " << proxy::plain_text(line) << '\n';
  }
  if (!summary.unexercised.empty()) std::cout << "Rules that no passing test exercises:\n";
  for (const std::string& rule : summary.unexercised) std::cout << "     " << proxy::plain_text(rule) << '\n';
  std::cout << summary.results.size() - summary.failures() << " passed, " << summary.failures() << " failed, "
            << counted(summary.unexercised.size(), "rule") << " not exercised\n";
}

}  // namespace

Exit policy_test_command(const PolicyTestOptions& options) {
  const auto tests = policy::Setting::parse(proxy::read_file(options.file), options.file, "it needs a list of tests");
  const auto settings = read_config(find_config(policy_under_test(options, tests)));
  TestRun run = proxy::review::run_tests(tests, *settings);

  Summary summary{options, std::move(run.results)};
  for (const policy::Clause* clause : run.unexercised)
    summary.unexercised.push_back(proxy::review::cite(*clause, settings->file));
  if (options.require_coverage && !summary.unexercised.empty())
    summary.results.push_back({"every rule is exercised", 1, {"--require-coverage asks for a test of each rule"}});
  print_summary(summary);
  if (!options.junit.empty()) write_junit(summary);
  return summary.failures() == 0 ? Exit::done : Exit::refused;
}

}  // namespace sluice::cli
