// An embedded warehouse behind a policy that allows every table. By default it holds the demo data.
// Never make one static: DuckDB cannot close once the main thread's thread-local objects are gone.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>

#include "policy/policy.h"
#include "proxy/embedded/embedded.h"
#include "proxy/warehouse.h"

namespace sluice::proxy {

class Embedded {
 public:
  // `rules` are further keys of the role.
  explicit Embedded(const std::string& warehouse_yaml = "{}", const std::filesystem::path& folder = {},
                    const std::string& rules = "") {
    const auto root =
        policy::Setting::parse("version: 1\nwarehouse: " + warehouse_yaml +
                                   "\nroles: {all: {tables: {allow: [samples.*, main.*], write: [samples.*, main.*]}" +
                                   rules + "}}\nprincipals: {ann: {roles: [all]}}",
                               "sluice.yaml");
    access_ = policy::Policy::read(root).default_principal();
    warehouse = open_embedded_warehouse(read_embedded_settings(root.at("warehouse"), folder.empty(), folder));
    root.reject_unknown_keys();
  }

  Outcome<ResultSet> run(const std::string& sql, std::vector<policy::Parameter> parameters = {}) const {
    auto request = policy::resolve({sql, std::move(parameters), {"samples", "logistics"}, "key"}, *access_);
    policy::CatalogFacts facts;
    for (auto needed = facts_needed(request, *access_, facts); !needed.empty();
         needed = facts_needed(request, *access_, facts)) {
      for (const auto& name : needed.tables) facts.tables[name] = run_blocking(warehouse->table(name, errand)).value();
      for (const auto& name : needed.functions) facts.functions[name] = nullptr;
    }
    const auto verdict = authorize(std::move(request), *access_, &facts).verdict;
    if (!verdict) return std::unexpected(verdict.error());
    auto outcome = run_blocking(warehouse->execute(verdict->front(), errand, options)).outcome;
    if (!outcome) return std::unexpected(outcome.error());
    return std::get<ResultSet>(std::move(*outcome));
  }

  // The rows as JSON, or what went wrong.
  std::string rows(const std::string& sql, std::vector<policy::Parameter> parameters = {}) const {
    const auto result = run(sql, std::move(parameters));
    if (!result) return describe(result.error());
    const std::string json = result->to_json();
    const std::size_t start = json.find("\"rows\":") + std::string_view("\"rows\":").size();
    return json.substr(start, json.rfind(",\"row_count\"") - start);
  }

  std::unique_ptr<Warehouse> warehouse;
  Errand errand;
  RunOptions options{"", {1'000, 1'000'000}, std::chrono::minutes(2)};

 private:
  std::shared_ptr<const policy::Access> access_;
};

#define EXPECT_HOLDS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

}  // namespace sluice::proxy
