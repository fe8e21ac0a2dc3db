#include "cli/doctor_views.h"

#include <algorithm>

#include "policy/views.h"
#include "proxy/gateway/inspection.h"
#include "proxy/settings.h"

namespace sluice::cli {
namespace {

using proxy::Finding;
using proxy::Outcome;
using proxy::Task;
using Level = Finding::Level;

constexpr auto time_budget = std::chrono::minutes(1);

// One principal's walk through the catalog.
class ViewCheck {
 public:
  ViewCheck(proxy::Gateway& gateway, proxy::Call call, proxy::Clock::time_point deadline)
      : gateway_(gateway), call_(std::move(call)), access_(*call_.access), deadline_(deadline) {}

  std::vector<Finding> run() {
    if (has_time()) take(proxy::run_blocking(proxy::inspect(gateway_, call_, [this] { return walk(); })));
    const std::string subject = "tables of " + access_.principal();
    std::vector<Finding> findings;
    if (!gap_.empty()) {
      findings.push_back({Level::note, subject, "not all were checked: " + gap_});
    } else if (readable_ == 0) {
      findings.push_back({Level::note, subject, "none",
                          "Check the patterns under `tables.allow`, and the credential's grants in Unity Catalog."});
    } else {
      findings.push_back({Level::ok, subject, std::to_string(readable_) + " allowed"});
    }
    if (!refused_.empty()) {
      findings.push_back({Level::note, "views refused to " + access_.principal(), refused_,
                          "Each reads something that is not allowed, is protected or is unknown. To grant one all the "
                          "same, list it under the role's `trusted`."});
    }
    return findings;
  }

 private:
  // What failed leaves a gap, and the walk goes on.
  template <typename T>
  T take(Outcome<T> answer) {
    if (answer) return *std::move(answer);
    gap_ = proxy::describe(answer.error());
    return T();
  }

  bool has_time() {
    if (proxy::Clock::now() < deadline_) return true;
    gap_ = "there are too many for a minute";
    return false;
  }

  Task<Outcome<>> walk() {
    const auto catalogs = take(co_await gateway_.catalogs(call_));
    for (const auto& catalog : catalogs) {
      if (!has_time()) break;
      const auto schemas = take(co_await gateway_.schemas(call_, catalog.name));
      for (const auto& schema : schemas) {
        const policy::Namespace place{catalog.name, schema.name};
        if (has_time()) co_await check_schema(place);
      }
    }
    co_return Outcome<>();
  }

  Task<> check_schema(const policy::Namespace& schema) {
    const auto tables = take(co_await gateway_.tables(call_, schema));
    readable_ += tables.size();
    for (const auto& table : tables) {
      if (policy::is_plain_table(table) || access_.trusts(table.name) || !has_time()) continue;
      // As a tool's, so that the answer is the same for a principal that may not write SQL.
      const proxy::SqlRequest request{.sql = "SELECT 1 FROM " + policy::quoted(table.name),
                                      .author = proxy::Author::tool};
      const policy::Decision decision = take(co_await gateway_.check(call_, request));
      if (!decision.verdict) refused_ += (refused_.empty() ? "" : ", ") + policy::dotted(table.name);
    }
  }

  proxy::Gateway& gateway_;
  const proxy::Call call_;
  const policy::Access& access_;
  const proxy::Clock::time_point deadline_;

  std::size_t readable_ = 0;
  std::string refused_;
  std::string gap_;
};

}  // namespace

std::vector<Finding> check_views(proxy::Gateway& gateway, const std::shared_ptr<const proxy::Settings>& settings) {
  const auto deadline = proxy::Clock::now() + time_budget;
  std::vector<Finding> findings;
  for (const std::string& principal : settings->policy.principals()) {
    const proxy::Call call{
        .settings = settings, .access = settings->policy.find(principal), .identified_by = "local", .entrance = "cli"};
    std::ranges::move(ViewCheck(gateway, call, deadline).run(), std::back_inserter(findings));
  }
  return findings;
}

}  // namespace sluice::cli
