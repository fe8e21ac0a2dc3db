#include <algorithm>
#include <array>
#include <functional>
#include <iostream>
#include <map>

#include "cli/config.h"
#include "cli/policy_traffic.h"
#include "cli/report_table.h"
#include "proxy/plain_text.h"
#include "proxy/review/clauses.h"

namespace sluice::cli {
namespace {

namespace json = boost::json;
namespace review = proxy::review;
using review::Change;
using review::PastStep;
using review::Retrial;

// The tables that the change is about, where that can be told; or else all that the step names.
std::vector<std::string> tables_at_issue(const PastStep& past, const Retrial& retrial) {
  const review::Trial& trial = retrial.trial;
  const auto is_at_issue = [&](const std::string& name) {
    const auto table = review::object_in(name);
    if (!table || !retrial.access) return false;
    if (!past.rule.empty()) return past.message.contains(' ' + name + ' ');
    if (trial.verdict == review::Verdict::undetermined) return std::ranges::contains(trial.lacking.tables, *table);
    if (trial.rule == "column") return retrial.access->is_protected(*table);
    return trial.rule != "tool" && (!retrial.access->may_read(*table) || trial.reason.starts_with(name + ' '));
  };
  std::vector<std::string> tables;
  std::ranges::copy_if(trial.tables, std::back_inserter(tables), is_at_issue);
  if (tables.empty()) tables = trial.tables;
  if (tables.empty()) tables.emplace_back();
  return tables;
}

json::value text_or_null(const std::string& text) { return text.empty() ? json::value() : json::value(text); }

class Differences {
 public:
  explicit Differences(std::string file) : file_(std::move(file)) {}

  void add(const PastStep& past, const Retrial& retrial, std::uint64_t count) {
    const review::Trial& trial = retrial.trial;
    const Change change = review::change_in(past, trial);
    records_[change] += count;
    if (change == Change::none) return;
    const std::string& rule = change == Change::refused ? trial.rule : past.rule;
    for (const std::string& table : tables_at_issue(past, retrial)) {
      json::object& group = groups_[change][{past.principal, rule, table}];
      if (group.empty()) {
        group = {{"principal", past.principal},
                 {"rule", text_or_null(rule)},
                 {"table", text_or_null(table)},
                 {"count", std::uint64_t{0}},
                 {"was", past.rule.empty() ? "allow" : "deny"},
                 {"where", text_or_null(trial.clause != nullptr ? review::place_of(*trial.clause, file_) : "")},
                 {"reason", text_or_null(change == Change::allowed ? "" : trial.reason)},
                 {"example", proxy::first_bytes(past.example, longest_example)},
                 {"example_id", past.id},
                 {"example_time", past.time}};
      }
      group["count"].as_uint64() += count;
    }
  }

  std::uint64_t records(Change change) { return records_[change]; }

  // The most frequent first.
  json::array groups(Change change) {
    std::vector<const json::object*> sorted;
    for (const auto& group : groups_[change]) sorted.push_back(&group.second);
    std::ranges::stable_sort(sorted, std::greater(),
                             [](const json::object* group) { return group->at("count").as_uint64(); });
    json::array rows;
    for (const json::object* group : sorted) rows.push_back(*group);
    return rows;
  }

 private:
  static constexpr std::size_t longest_example = 2'000;

  std::string file_;
  std::map<Change, std::uint64_t> records_;
  std::map<Change, std::map<std::array<std::string, 3>, json::object>> groups_;
};

constexpr std::array changes{Change::refused, Change::allowed, Change::undetermined};

void print_differences(Differences& differences, std::uint64_t records, bool has_asked_catalog) {
  const auto section = [&](Change change, std::string_view title, const std::vector<std::string>& fields) {
    if (differences.records(change) == 0) return;
    std::cout << title << '\n';
    print_table(differences.groups(change), fields);
    std::cout << '\n';
  };
  section(Change::refused, "Newly refused", {"principal", "rule", "table", "count", "where", "example"});
  section(Change::allowed, "Newly allowed", {"principal", "rule", "table", "count", "example"});
  section(Change::undetermined,
          has_asked_catalog ? "Undetermined: allowed, unless what is not known says otherwise"
                            : "Undetermined: allowed, unless what is not known says otherwise (try --ask-catalog)",
          {"principal", "was", "rule", "table", "count", "reason", "example"});
  std::cout << counted(records, "record") << ": " << differences.records(Change::refused) << " newly refused, "
            << differences.records(Change::allowed) << " newly allowed, " << differences.records(Change::undetermined)
            << " undetermined, " << differences.records(Change::none) << " unchanged\n";
}

json::object differences_json(Differences& differences, std::uint64_t records) {
  json::object report{{"records", records}, {"unchanged", differences.records(Change::none)}};
  for (const Change change : changes)
    report[review::name_of(change)] = {{"records", differences.records(change)},
                                       {"groups", differences.groups(change)}};
  return report;
}

}  // namespace

Exit policy_replay_command(const ReplayOptions& options) {
  std::ios::sync_with_stdio(false);
  const auto settings = read_config(find_config(options.traffic.source));
  ProgressLine progress;
  const review::Traffic traffic = open_traffic(options.traffic, settings, progress);
  Differences differences(settings->file);
  const review::ReplayTotals totals =
      review::replay(traffic, *settings, std::bind_front(&Differences::add, &differences));
  progress.clear();
  const bool is_damaged = report_damage(totals.damaged);
  require_traffic(traffic, totals);

  if (options.format == "json") {
    print_json(differences_json(differences, totals.records));
  } else {
    print_differences(differences, totals.records, options.traffic.ask_catalog);
  }
  const auto fails = [&](Change change) {
    return differences.records(change) > 0 && std::ranges::contains(options.fail_on, review::name_of(change));
  };
  return is_damaged || std::ranges::any_of(changes, fails) ? Exit::refused : Exit::done;
}

}  // namespace sluice::cli
