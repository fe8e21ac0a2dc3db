#include "proxy/warehouse.h"

#include <algorithm>

#include "proxy/embedded/answer.h"
#include "proxy/embedded/demo.h"
#include "proxy/embedded/embedded.h"
#include "proxy/embedded/engine/workers.h"
#include "proxy/embedded/files/files.h"

namespace sluice::proxy {
namespace {

using namespace embedded;

template <typename T>
Task<T> ready(T value) {
  co_return value;
}

std::unexpected<Failure> not_found(const std::string& what) {
  return std::unexpected<Failure>(Fault{FaultKind::not_found, what + " cannot be found."});
}

class EmbeddedWarehouse final : public Warehouse {
 public:
  explicit EmbeddedWarehouse(const EmbeddedSettings& settings) : database_(settings.memory_bytes) {
    Connection connection(database_);
    contents_ = settings.demo ? create_demo(database_) : open_files(settings, connection);
    database_.lock(contents_.files);
  }

  Task<Execution> execute(const policy::ApprovedStatement& statement, const Errand& errand,
                          const RunOptions& options) override {
    std::optional<Outcome<ResultSet>> outcome;
    Job job{Clock::now() + options.time_limit, errand.stop,
            [&](Connection& connection, const std::atomic<bool>& stopped) {
              KernelCalls kernels(database_, stopped);
              outcome = answer(statement, options.cap, contents_.tables, connection, kernels);
              if (stopped && !*outcome) outcome.reset();
            }};
    auto start = [&](Wake wake) {
      job.done = std::move(wake);
      workers_.submit(std::move(job));
    };
    co_await suspend(start);
    Execution execution{"", StillRunning{}};
    if (outcome) {
      execution.outcome = std::move(*outcome);
    } else if (errand.stop.stop_requested()) {
      execution.outcome = std::unexpected(Fault{FaultKind::cancelled, "The statement was cancelled."});
    } else {
      execution.outcome = std::unexpected(policy::Refusal{policy::Rule::timeout,
                                                          "The statement ran past its time limit and was stopped.",
                                                          "Filter earlier, or join and aggregate fewer rows."});
    }
    co_return execution;
  }

  // Statements are never handed back here, so there is none to come back to.
  Task<Execution> resume(const std::string&, const Errand&, const RunOptions&) override {
    return ready(Execution{"", not_found("The statement")});
  }
  Task<Outcome<>> cancel(const std::string&, const Errand&) override {
    return ready<Outcome<>>(not_found("The statement"));
  }

  Task<Outcome<policy::Namespace>> default_namespace(const Errand&) override {
    return ready<Outcome<policy::Namespace>>(contents_.default_namespace);
  }

  Task<Outcome<std::vector<NamespaceInfo>>> catalogs(const Errand&) override {
    std::vector<NamespaceInfo> all;
    for (const auto& [name, table] : contents_.tables) add_once(all, name.catalog, name.catalog);
    return ready<Outcome<std::vector<NamespaceInfo>>>(std::move(all));
  }

  Task<Outcome<std::vector<NamespaceInfo>>> schemas(const std::string& catalog, const Errand&) override {
    Outcome<std::vector<NamespaceInfo>> all;
    for (const auto& [name, table] : contents_.tables) {
      if (name.catalog == catalog) add_once(*all, name.schema, catalog + "." + name.schema);
    }
    if (all->empty()) all = not_found("The catalog " + catalog);
    return ready(std::move(all));
  }

  Task<Outcome<std::vector<policy::TableInfo>>> tables(const policy::Namespace& schema, const Errand&) override {
    Outcome<std::vector<policy::TableInfo>> all;
    for (auto at = contents_.tables.lower_bound({schema.catalog, schema.schema, ""});
         at != contents_.tables.end() && at->first.catalog == schema.catalog && at->first.schema == schema.schema;
         ++at) {
      all->push_back(*at->second.info);
    }
    if (all->empty()) all = not_found("The schema " + schema.catalog + "." + schema.schema);
    return ready(std::move(all));
  }

  Task<Outcome<std::shared_ptr<const policy::TableInfo>>> table(const policy::ObjectName& name,
                                                                const Errand&) override {
    const auto found = contents_.tables.find(name);
    return ready<Outcome<std::shared_ptr<const policy::TableInfo>>>(
        found == contents_.tables.end() ? nullptr : found->second.info);
  }

  Task<Outcome<std::shared_ptr<const policy::FunctionInfo>>> function(const policy::ObjectName&,
                                                                      const Errand&) override {
    return ready<Outcome<std::shared_ptr<const policy::FunctionInfo>>>(nullptr);
  }

  Task<Outcome<Lineage>> lineage(const policy::ObjectName& table, const Errand&) override {
    Lineage lineage;
    if (contents_.flows.empty()) lineage.note = "The embedded warehouse records no lineage for files.";
    for (const Flow& flow : contents_.flows) {
      const bool writes = flow.output == table;
      if (!writes && !std::ranges::contains(flow.inputs, table)) continue;
      if (writes) lineage.upstream.insert(lineage.upstream.end(), flow.inputs.begin(), flow.inputs.end());
      if (!writes) lineage.downstream.push_back(flow.output);
      lineage.entities.push_back({writes, flow.notebook_id, flow.notebook_path, flow.job_id, flow.job_name, flow.task});
    }
    return ready<Outcome<Lineage>>(std::move(lineage));
  }

  Task<Outcome<std::string>> notebook(const std::string& path, std::uint64_t max_bytes, const Errand&) override {
    const auto flow = std::ranges::find(contents_.flows, path, &Flow::notebook_path);
    Outcome<std::string> source =
        flow == contents_.flows.end() ? not_found("The notebook") : Outcome<std::string>(flow->notebook_source);
    if (source && source->size() > max_bytes) {
      source =
          std::unexpected(policy::Refusal{policy::Rule::too_large, "The notebook is larger than a result may be."});
    }
    return ready(std::move(source));
  }

 private:
  // Tables are sorted, so equal names come together.
  void add_once(std::vector<NamespaceInfo>& all, const std::string& name, const std::string& full_name) const {
    if (!all.empty() && all.back().name == name) return;
    const auto comment = contents_.comments.find(full_name);
    all.push_back({name, comment == contents_.comments.end() ? "" : comment->second});
  }

  Database database_;
  Contents contents_;
  Workers workers_{database_};
};

}  // namespace

std::unique_ptr<Warehouse> open_embedded_warehouse(const EmbeddedSettings& settings) {
  return std::make_unique<EmbeddedWarehouse>(settings);
}

}  // namespace sluice::proxy
