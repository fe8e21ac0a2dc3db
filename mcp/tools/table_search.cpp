#include "mcp/tools/table_search.h"

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "grammar/text.h"
#include "mcp/tools/families.h"

namespace sluice::mcp {
namespace {

constexpr auto time_budget = std::chrono::seconds(20);
constexpr std::size_t max_notes = 5;

class TableSearch {
 public:
  TableSearch(proxy::Gateway& gateway, const proxy::Call& call, std::string_view search)
      : gateway_(gateway), call_(call), search_(sql::lower_case(search)) {}

  proxy::Task<proxy::Outcome<FoundTables>> run() {
    const auto defaults = co_await gateway_.default_namespace(call_);
    if (!defaults) co_return std::unexpected(defaults.error());
    auto catalogs = co_await gateway_.catalogs(call_);
    if (!catalogs) co_return std::unexpected(catalogs.error());
    put_likeliest_first(*catalogs, "", defaults->catalog);
    for (const auto& catalog : *catalogs) {
      if (must_stop()) break;
      co_await search_catalog(catalog.name, defaults->schema);
    }
    if (failure_ && (!is_survivable(*failure_) || !listed_any_)) co_return std::unexpected(*failure_);
    if (stopped_early_) {
      found_.notes.emplace_back("The list was cut. Narrow it with `search`, such as \"catalog.schema.\" or a word.");
    }
    found_.truncated = stopped_early_ || failure_;
    co_return std::move(found_);
  }

 private:
  void put_likeliest_first(std::vector<proxy::NamespaceInfo>& names, const std::string& prefix,
                           const std::string& usual) const {
    std::ranges::stable_partition(names, [&](const auto& info) { return info.name == usual; });
    std::ranges::stable_partition(names, [&](const auto& info) {
      return (search_ + '.').starts_with(prefix + info.name + '.') || (search_ + '.').starts_with(info.name + '.');
    });
  }

  proxy::Task<> search_catalog(const std::string& catalog, const std::string& usual_schema) {
    auto schemas = co_await gateway_.schemas(call_, catalog);
    if (!schemas) co_return skip(catalog, schemas.error());
    put_likeliest_first(*schemas, catalog + '.', usual_schema);
    for (const auto& schema : *schemas) {
      if (must_stop()) break;
      const policy::Namespace place{catalog, schema.name};
      const auto tables = co_await gateway_.tables(call_, place);
      if (tables) {
        take(*tables);
      } else {
        skip(catalog + '.' + schema.name, tables.error());
      }
    }
  }

  void take(const std::vector<policy::TableInfo>& tables) {
    listed_any_ = true;
    for (const auto& table : tables) {
      const std::string name = policy::dotted(table.name);
      if (!matches(search_, name, table.comment)) continue;
      stopped_early_ = bytes_ >= listing_budget(call_);
      if (stopped_early_) return;
      found_.tables.push_back(boost::json::object{{"name", name},
                                                  {"kind", table.kind},
                                                  {"column_count", table.columns.size()},
                                                  {"comment", shortened(table.comment, listed_comment_bytes)}});
      bytes_ += boost::json::serialize(found_.tables.back()).size();
    }
  }

  // One unreachable catalog must not hide the others.
  void skip(const std::string& place, const proxy::Failure& failure) {
    failure_ = failure;
    if (found_.notes.size() < max_notes) found_.notes.push_back(place + " was left out: " + proxy::describe(failure));
  }

  bool must_stop() {
    stopped_early_ = stopped_early_ || proxy::Clock::now() > deadline_;
    return stopped_early_ || (failure_ && !is_survivable(*failure_));
  }

  proxy::Gateway& gateway_;
  const proxy::Call& call_;
  std::string search_;
  proxy::Clock::time_point deadline_ = proxy::Clock::now() + time_budget;

  FoundTables found_;
  std::size_t bytes_ = 0;
  bool listed_any_ = false;
  bool stopped_early_ = false;
  std::optional<proxy::Failure> failure_;
};

}  // namespace

proxy::Task<proxy::Outcome<FoundTables>> find_tables(proxy::Gateway& gateway, const proxy::Call& call,
                                                     std::string search) {
  TableSearch walk(gateway, call, search);
  co_return co_await walk.run();
}

}  // namespace sluice::mcp
