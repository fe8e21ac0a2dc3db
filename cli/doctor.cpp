#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <iostream>

#include "cli/config.h"
#include "cli/doctor_tools.h"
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

Finding folder_finding(const std::string& subject, const fs::path& folder, const std::string& key) {
  fs::path nearest = folder;
  for (std::error_code ignored; nearest.has_relative_path() && !fs::exists(nearest, ignored);)
    nearest = nearest.parent_path();
  if (access((nearest / ".").c_str(), W_OK | X_OK) == 0) return {Level::ok, subject, folder.string()};
  return {Level::failed, subject, folder.string() + " cannot be written: " + std::strerror(errno),
          "Let this user write to " + nearest.string() + ", or name another folder in `" + key + "`."};
}

// Doctor is often run by another user than Sluice is, whose files Sluice could then not open.
bool is_another_users(const fs::path& folder) {
  struct stat status{};
  return ::stat(folder.c_str(), &status) == 0 && status.st_uid != geteuid() && (geteuid() == 0 || status.st_uid != 0);
}

void check_catalog(Report& report, const Source& source, const std::shared_ptr<const proxy::Settings>& settings) {
  Services services(*settings, source, "doctor");
  if (settings->embedded) report.add({Level::ok, "warehouse", "embedded"});
  if (settings->defaults.catalog.empty() || settings->defaults.schema.empty()) {
    const auto usual = proxy::run_blocking(services.warehouse->default_namespace({}));
    if (!usual) report.add({Level::failed, "default catalog", proxy::describe(usual.error())});
  }
  // With no file, every view is trusted.
  if (source.config.empty() && settings->databricks) return;
  for (const Finding& finding : check_views(services.gateway, settings)) report.add(finding);
  for (const Finding& finding : check_tools(services.gateway, settings)) report.add(finding);
}

std::string origin_of(const Source& source, const proxy::Settings& settings) {
  if (!source.config.empty()) return source.config;
  return settings.embedded ? "the demo's" : "none, so the one principal may read all that the credential can";
}

}  // namespace

Exit doctor_command(const Source& source) {
  Report report;
  std::shared_ptr<const proxy::Settings> settings;
  if (!report.attempt("file", [&] { settings = read_config(find_config(source)); })) return report.exit();
  report.add({Level::ok, "file", origin_of(source, *settings)});

  report.attempt("shadow policy", [&] {
    if (settings->shadow_file.empty()) return;
    read_config(find_config({.config = settings->shadow_file}));
    report.add({Level::ok, "shadow policy", settings->shadow_file.string()});
  });

  const bool can_record = report.attempt("state folder", [&] {
    report.add(folder_finding("state folder", state_folder(*settings), "state.dir"));
    report.add(folder_finding("audit folder", settings->audit.dir, "audit.dir"));
  });

  const bool connected = !settings->databricks || report.attempt("credential", [&] {
    for (const Finding& finding : diagnose_databricks(*settings->databricks, read_environment(source.env_file))) {
      report.add(finding);
    }
  });
  if (!connected) return report.exit();

  if (can_record && !is_another_users(settings->state_dir) && !is_another_users(settings->audit.dir)) {
    report.attempt("warehouse", [&] { check_catalog(report, source, settings); });
  } else {
    report.add({Level::note, "tables", "not checked, since the look-ups could not be recorded",
                "Run this as the user who owns the state and audit folders."});
  }
  return report.exit();
}

}  // namespace sluice::cli
