#include "cli/policy_traffic.h"

#include "cli/console.h"
#include "cli/wiring.h"
#include "proxy/gateway/inspection.h"

namespace sluice::cli {

proxy::review::Traffic open_traffic(const TrafficOptions& options,
                                    const std::shared_ptr<const proxy::Settings>& settings, ProgressLine& progress) {
  proxy::review::Traffic traffic{.filter = {.principal = options.source.principal,
                                            .since = read_time("--since", options.since, false),
                                            .before = read_time("--until", options.until, true)}};
  std::vector<std::filesystem::path> folders(options.dirs.begin(), options.dirs.end());
  if (folders.empty()) folders.push_back(settings->audit.dir);
  traffic.logs = open_logs(folders, progress);
  if (!options.ask_catalog) return traffic;

  const auto services = std::make_shared<Services>(*settings, options.source, "policy");
  traffic.ask_catalog = [services, settings, has_failed = false](const policy::Access& access,
                                                                 const policy::FactsNeeded& needed,
                                                                 policy::CatalogFacts& facts) mutable {
    if (has_failed) return;
    const proxy::Call call{.settings = settings,
                           .access = std::make_shared<const policy::Access>(access),
                           .identified_by = "local",
                           .entrance = "cli"};
    const auto look_up = [&] { return proxy::look_up_facts(services->gateway, call, needed, facts); };
    const proxy::Outcome<> answered = proxy::run_blocking(proxy::inspect(services->gateway, call, look_up));
    // What is left unanswered stays undetermined. A catalog that is down would take as long to fail each time.
    if (!answered) {
      report(answered.error());
      has_failed = true;
    }
  };
  return traffic;
}

void require_traffic(const proxy::review::Traffic& traffic, const proxy::review::ReplayTotals& totals) {
  if (totals.records > 0) return;
  throw policy::ConfigError(traffic.logs.front().folder().string() +
                            " has no calls to judge; check --dir, --principal, --since and --until");
}

}  // namespace sluice::cli
