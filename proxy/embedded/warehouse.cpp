#include "proxy/warehouse.h"

#include <algorithm>
#include <utility>

#include "proxy/cores.h"
#include "proxy/embedded/answer.h"
#include "proxy/embedded/demo.h"
#include "proxy/embedded/embedded.h"
#include "proxy/embedded/files/files.h"

namespace sluice::proxy {
namespace {

using namespace embedded;

constexpr std::uintmax_t most_bytes_of_small_tables = 4'000'000;

template <typename T>
Task<T> ready(T value) {
  co_return value;
}

std::unexpected<Failure> not_found(const std::string& what) {
  return std::unexpected<Failure>(Fault{FaultKind::not_found, what + " cannot be found."});
}

// A connection on which a caller's own thread runs a statement.
struct Lane {
  std::mutex mutex;
  std::optional<Connection> connection;
};

class EmbeddedWarehouse final : public Warehouse {
 public:
  explicit EmbeddedWarehouse(const EmbeddedSettings& settings) : database_(settings.memory_bytes) {
    contents_ = settings.demo ? create_demo(database_) : open_files(settings, database_);
    for (auto& [name, table] : std::exchange(contents_.tables, {})) tables_.put(std::move(table));
    if (contents_.file_bytes > most_bytes_of_small_tables) database_.expect_large_tables();
    for (Lane& lane : lanes_) lane.connection.emplace(database_).run("PRAGMA disable_optimizer");
    database_.lock(contents_.files);
  }

  Task<Execution> execute(const policy::ApprovedStatement& statement, const Errand& errand,
                          const RunOptions& options) override {
    std::optional<Outcome<ResultSet>> outcome = answer_at_once(statement, options.cap);
    if (!outcome) outcome = co_await answer_in_turn(statement, errand, options);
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
    for (const auto& table : tables_.list({})) add_once(all, table->name.catalog, table->name.catalog);
    return ready<Outcome<std::vector<NamespaceInfo>>>(std::move(all));
  }

  Task<Outcome<std::vector<NamespaceInfo>>> schemas(const std::string& catalog, const Errand&) override {
    Outcome<std::vector<NamespaceInfo>> all;
    for (const auto& table : tables_.list({catalog, ""})) {
      if (table->name.catalog == catalog) add_once(*all, table->name.schema, catalog + "." + table->name.schema);
    }
    if (all->empty()) all = not_found("The catalog " + catalog);
    return ready(std::move(all));
  }

  Task<Outcome<std::vector<policy::TableInfo>>> tables(const policy::Namespace& schema, const Errand&) override {
    Outcome<std::vector<policy::TableInfo>> all;
    for (const auto& table : tables_.list(schema)) {
      if (table->name.catalog == schema.catalog && table->name.schema == schema.schema) all->push_back(*table);
    }
    if (all->empty()) all = not_found("The schema " + schema.catalog + "." + schema.schema);
    return ready(std::move(all));
  }

  Task<Outcome<std::shared_ptr<const policy::TableInfo>>> table(const policy::ObjectName& name,
                                                                const Errand&) override {
    const auto found = tables_.find(name);
    return ready<Outcome<std::shared_ptr<const policy::TableInfo>>>(found ? found->info : nullptr);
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
  Outcome<ResultSet> answer_on(const Turn& turn, const policy::ApprovedStatement& statement, ResultCap cap) {
    KernelCalls kernels(database_, turn.stopped);
    return answer({statement, cap, database_, tables_, writing_, turn, kernels});
  }

  // Handing such a statement to a worker would cost more than running it.
  std::optional<Outcome<ResultSet>> answer_at_once(const policy::ApprovedStatement& statement, ResultCap cap) {
    if (!is_instant(statement)) return std::nullopt;
    const std::atomic<bool> never_stopped = false;
    for (Lane& lane : lanes_) {
      if (const std::unique_lock lock(lane.mutex, std::try_to_lock); lock)
        return answer_on({*lane.connection, never_stopped}, statement, cap);
    }
    return std::nullopt;
  }

  // Absent if it was stopped.
  Task<std::optional<Outcome<ResultSet>>> answer_in_turn(const policy::ApprovedStatement& statement,
                                                         const Errand& errand, const RunOptions& options) {
    const auto shared = std::make_shared<std::optional<Outcome<ResultSet>>>();
    std::optional<Outcome<ResultSet>> outcome;
    Job job{Clock::now() + options.time_limit, errand.stop,
            [this, statement, shared, cap = options.cap](const Turn& turn) {
              *shared = answer_on(turn, statement, cap);
              if (turn.stopped && !**shared) shared->reset();
            }};
    auto start = [&](Wake wake) {
      job.done = [&, resume = std::move(wake)](bool has_run) mutable {
        if (has_run) outcome = std::move(*shared);
        resume();
      };
      workers_.submit(std::move(job));
    };
    co_await suspend(start);
    co_return outcome;
  }

  // Tables are sorted, so equal names come together.
  void add_once(std::vector<NamespaceInfo>& all, const std::string& name, const std::string& full_name) const {
    if (!all.empty() && all.back().name == name) return;
    const auto comment = contents_.comments.find(full_name);
    all.push_back({name, comment == contents_.comments.end() ? "" : comment->second});
  }

  Database database_;
  Contents contents_;
  Tables tables_;
  std::timed_mutex writing_;
  std::vector<Lane> lanes_ = std::vector<Lane>(cores());
  Workers workers_{database_};
};

}  // namespace

std::unique_ptr<Warehouse> open_embedded_warehouse(const EmbeddedSettings& settings) {
  return std::make_unique<EmbeddedWarehouse>(settings);
}

}  // namespace sluice::proxy
