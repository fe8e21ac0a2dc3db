#include <unistd.h>

#include <array>
#include <cstring>
#include <iostream>

#include "cli/doctor_views.h"
#include "cli/environment.h"
#include "cli/wiring.h"
#include "proxy/databricks/diagnosis.h"
#include "proxy/plain_text.h"

namespace sluice::cli {
namespace {

namespace fs = std::filesystem;
using proxy::Finding;
using Level = Finding::Level;

class Report {
 public:
  void add(const Finding& finding) {
    constexpr std::array labels{"ok    ", "note  ", "FAIL  "};
    std::cout << labels.at(static_cast<std::size_t>(finding.level))
              << proxy::plain_text(finding.subject + ": " + finding.detail) << '\n';
    if (!finding.advice.empty()) std::cout << "      " << proxy::plain_text(finding.advice) << '\n';
    std::cout.flush();
    failures_ += finding.level == Level::failed ? 1 : 0;
  }

  // False if the step threw, or added a failure. A ConfigError says by itself what to do.
  bool attempt(const std::string& subject, const std::function<void()>& step) {
    const int before = failures_;
    try {
      step();
    } catch (const policy::ConfigError& error) {
      add({Level::failed, subject, error.what()});
    }
    return failures_ == before;
  }

  Exit exit() const { return failures_ == 0 ? Exit::done : Exit::refused; }

 private:
  int failures_ = 0;
};

// Makes nothing, since doctor is often run by another user than the one whom Sluice will run as.
Finding folder_finding(const std::string& subject, const fs::path& folder, const std::string& key) {
  fs::path nearest = folder;
  for (std::error_code ignored; nearest.has_relative_path() && !fs::exists(nearest, ignored);)
    nearest = nearest.parent_path();
  if (access((nearest / ".").c_str(), W_OK | X_OK) == 0) return {Level::ok, subject, folder.string()};
  return {Level::failed, subject, folder.string() + " cannot be written: " + std::strerror(errno),
          "Let this user write to " + nearest.string() + ", or name another folder in `" + key + "`."};
}

std::string origin_of(const Source& source, const proxy::Settings& settings) {
  if (!source.config.empty()) return source.config;
  return settings.embedded ? "the demo's" : "none, so the one principal may read all that the credential can";
}

}  // namespace

Exit doctor_command(const Source& source) {
  Report report;
  std::shared_ptr<const proxy::Settings> settings;
  if (!report.attempt("file", [&] { settings = load_settings(source); })) return report.exit();
  report.add({Level::ok, "file", origin_of(source, *settings)});

  report.attempt("state folder", [&] {
    report.add(folder_finding("state folder", state_folder(*settings), "state.dir"));
    report.add(folder_finding("audit folder", settings->audit.dir, "audit.dir"));
  });

  const bool connected = !settings->databricks || report.attempt("credential", [&] {
    for (const Finding& finding : diagnose_databricks(*settings->databricks, read_environment(source.env_file))) {
      report.add(finding);
    }
  });
  if (!connected) return report.exit();

  report.attempt("warehouse", [&] {
    const auto warehouse = open_warehouse(*settings, source);
    if (settings->embedded) report.add({Level::ok, "warehouse", "embedded"});
    if (settings->defaults.catalog.empty() || settings->defaults.schema.empty()) {
      const auto usual = proxy::run_blocking(warehouse->default_namespace({}));
      if (!usual) report.add({Level::failed, "default catalog", proxy::describe(usual.error())});
    }
    // With no file, every view is trusted.
    if (source.config.empty() && settings->databricks) return;
    for (const Finding& finding : check_views(*warehouse, settings->policy)) report.add(finding);
  });
  return report.exit();
}

}  // namespace sluice::cli
