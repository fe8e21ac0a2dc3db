#include "cli/doctor_views.h"

#include <algorithm>

#include "policy/views.h"

namespace sluice::cli {
namespace {

using proxy::Finding;
using Level = Finding::Level;

constexpr auto time_budget = std::chrono::minutes(1);

// One principal's walk through the catalog.
class ViewCheck {
 public:
  ViewCheck(proxy::Warehouse& warehouse, const policy::Access& access, proxy::Clock::time_point deadline)
      : warehouse_(warehouse), access_(access), errand_{.principal = access.principal()}, deadline_(deadline) {}

  std::vector<Finding> run() {
    for (const auto& catalog : ask(warehouse_.catalogs(errand_))) {
      if (!access_.may_see_catalog(catalog.name) || !has_time()) continue;
      for (const auto& schema : ask(warehouse_.schemas(catalog.name, errand_))) {
        if (access_.may_see_schema(catalog.name, schema.name) && has_time()) check_schema({catalog.name, schema.name});
      }
    }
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
  template <typename T>
  T ask(proxy::Task<proxy::Outcome<T>> question) {
    auto answer = proxy::run_blocking(std::move(question));
    if (!answer) gap_ = proxy::describe(answer.error());
    return std::move(answer).value_or(T());
  }

  bool has_time() {
    if (proxy::Clock::now() < deadline_) return true;
    gap_ = "there are too many for a minute";
    return false;
  }

  void check_schema(const policy::Namespace& schema) {
    for (const auto& table : ask(warehouse_.tables(schema, errand_))) {
      if (!access_.may_read(table.name)) continue;
      ++readable_;
      if (!policy::is_plain_table(table) && !access_.trusts(table.name) && has_time() && is_refused(table.name)) {
        refused_ += (refused_.empty() ? "" : ", ") + policy::dotted(table.name);
      }
    }
  }

  bool is_refused(const policy::ObjectName& view) {
    auto request = policy::resolve(
        {.sql = "SELECT 1 FROM " + policy::quoted(view), .defaults = {view.catalog, view.schema}, .mask_key = "unused"},
        access_);
    policy::CatalogFacts facts;
    for (policy::FactsNeeded needed; !(needed = facts_needed(request, access_, facts)).empty();) {
      for (const auto& name : needed.tables) facts.tables[name] = ask(warehouse_.table(name, errand_));
      for (const auto& name : needed.functions) facts.functions[name] = ask(warehouse_.function(name, errand_));
    }
    return !authorize(std::move(request), access_, &facts).verdict;
  }

  proxy::Warehouse& warehouse_;
  const policy::Access& access_;
  const proxy::Errand errand_;
  const proxy::Clock::time_point deadline_;

  std::size_t readable_ = 0;
  std::string refused_;
  std::string gap_;
};

}  // namespace

std::vector<Finding> check_views(proxy::Warehouse& warehouse, const policy::Policy& policy) {
  const auto deadline = proxy::Clock::now() + time_budget;
  std::vector<Finding> findings;
  for (const std::string& principal : policy.principals()) {
    std::ranges::move(ViewCheck(warehouse, *policy.find(principal), deadline).run(), std::back_inserter(findings));
  }
  return findings;
}

}  // namespace sluice::cli
