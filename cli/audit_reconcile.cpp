#include <iostream>

#include "cli/audit_reading.h"
#include "cli/config.h"
#include "cli/console.h"
#include "cli/policy_commands.h"
#include "cli/report_table.h"
#include "cli/wiring.h"
#include "grammar/text.h"
#include "proxy/audit/chain.h"
#include "proxy/plain_text.h"
#include "proxy/review/trial.h"
#include "proxy/review/upstream.h"

namespace sluice::cli {
namespace {

using proxy::review::Ledger;
using proxy::review::Moment;
using proxy::review::Upstream;
using proxy::review::UpstreamStatement;

// The rest are only counted.
constexpr std::size_t most_listed = 10'000;

struct Reconciliation {
  Upstream::Search search;
  Moment settled;  // The history may still lack what started later.
  std::map<Ledger::Account, std::uint64_t> counts;
  boost::json::array unexplained;
  Ledger::Coverage coverage;
  std::vector<std::string> notes;

  // Then a clean result would mean nothing.
  bool is_blind() const { return coverage.given == 0 && coverage.not_given > 0; }

  void add(const UpstreamStatement& statement, Ledger::Account account) {
    ++counts[account];
    if (account != Ledger::Account::none || unexplained.size() == most_listed) return;
    unexplained.push_back(boost::json::object{{"start_time", proxy::record_time(statement.started)},
                                              {"executed_by", statement.identity},
                                              {"statement_id", statement.id},
                                              {"client", statement.client},
                                              {"genie_space", statement.genie_space},
                                              {"sql", statement.text}});
  }
};

std::chrono::milliseconds read_delay(const std::string& text) try {
  return text == "0" || text == "0s" ? std::chrono::milliseconds() : policy::Setting::parse(text, "--delay").duration();
} catch (const policy::ConfigError&) {
  throw policy::ConfigError("--delay takes a duration such as 1h or 90m, not `" + text + "`");
}

Reconciliation plan_period(const ReconcileOptions& options) {
  const auto moment = [](const std::string& option, const std::string& text, bool is_end, Moment usual) {
    return text.empty() ? usual : proxy::parse_record_time(read_time(option, text, is_end));
  };
  const Moment now = std::chrono::system_clock::now();
  const Moment before = std::min(now, moment("--until", options.traffic.until, true, now));
  const Moment settled = std::min<Moment>(before, now - read_delay(options.delay));
  const Moment since = moment("--since", options.traffic.since, false, settled - std::chrono::days(1));
  if (since >= before) throw policy::ConfigError("--since must be in the past, and before --until");
  return {.search = {.since = since, .before = before}, .settled = settled};
}

void add_notes(Reconciliation& found) {
  if (found.settled < found.search.before) {
    found.notes.push_back("The history may still lack statements from " + proxy::record_time(found.settled) +
                          " on. Start the next run there.");
  }
  if (found.coverage.not_given > 0) {
    found.notes.push_back("The history lacks " + counted(found.coverage.not_given, "statement") + " that the log has" +
                          (found.is_blind() ? ", and shows none of its others, so nothing is proven" : "") +
                          ". Check the identities, the delay and what the credential may see of the table.");
  }
}

void print_reconciliation(Reconciliation& found, const std::string& format) {
  const std::vector<std::string> identities(found.search.identities.begin(), found.search.identities.end());
  const std::string since = proxy::record_time(found.search.since);
  const std::string until = proxy::record_time(found.search.before);
  if (format == "json") {
    return print_json({{"since", since},
                       {"until", until},
                       {"complete_until", proxy::record_time(found.settled)},
                       {"identities", boost::json::array(identities.begin(), identities.end())},
                       {"through_gate", found.counts[Ledger::Account::gate]},
                       {"by_genie", found.counts[Ledger::Account::genie]},
                       {"round_gate", found.counts[Ledger::Account::none]},
                       {"not_in_history", found.coverage.not_given},
                       {"statements", found.unexplained},
                       {"notes", boost::json::array(found.notes.begin(), found.notes.end())}});
  }
  if (!found.unexplained.empty()) {
    std::cout << "Statements that never passed the gate\n";
    print_table(found.unexplained, {"start_time", "executed_by", "statement_id", "client", "sql"});
    std::cout << '\n';
  }
  std::cout << "From " << since << " to " << until << ", as " << proxy::plain_text(proxy::review::joined(identities))
            << ": " << found.counts[Ledger::Account::gate] << " through the gate, "
            << found.counts[Ledger::Account::genie] << " by Genie for Sluice's questions, "
            << found.counts[Ledger::Account::none] << " round the gate\n";
  for (const std::string& note : found.notes) std::cout << "Note: " << note << '\n';
}

}  // namespace

Exit audit_reconcile_command(const ReconcileOptions& options) {
  const Source& source = options.traffic.source;
  const auto settings = read_config(find_config(source));
  if (!settings->databricks)
    throw policy::ConfigError("only a Databricks warehouse has a query history to compare with");
  Reconciliation found = plan_period(options);
  if (!source.principal.empty()) found.search.reader = local_call(settings, source, "cli").access->principal();
  Services services(*settings, source, "reconcile");
  Upstream upstream(services.gateway, settings);

  for (const std::string& identity : options.identities) found.search.identities.insert(sql::lower_case(identity));
  if (options.identities.empty()) {
    auto identities = upstream.identities();
    if (!identities) return report(identities.error());
    found.search.identities = *std::move(identities);
  }

  // The file's own folder has the statements of earlier runs of this command.
  std::vector<std::filesystem::path> folders(options.traffic.dirs.begin(), options.traffic.dirs.end());
  folders.push_back(settings->audit.dir);
  ProgressLine progress;
  Ledger ledger(open_logs(folders, progress), found.search.since);
  progress.clear();
  if (ledger.known_from() >= found.search.before)
    throw policy::ConfigError("the log's records of this period are deleted");
  if (ledger.known_from() > found.search.since) {
    found.search.since = ledger.known_from();
    found.notes.emplace_back("The period starts at the first record that is left; earlier ones are deleted.");
  }

  const auto searched = upstream.for_each_statement(
      found.search, [&](const UpstreamStatement& statement) { found.add(statement, ledger.account_for(statement)); });
  if (!searched) {
    const Exit status = report(searched.error());
    std::cerr << "The credential needs USE SCHEMA on system.query and SELECT on system.query.history; --principal "
                 "chooses another one.\n";
    return status;
  }
  found.coverage = ledger.coverage(found.search.since, found.settled);
  add_notes(found);
  print_reconciliation(found, options.format);
  const bool is_damaged = report_damage(ledger.damaged_lines());
  return is_damaged || found.is_blind() || !found.unexplained.empty() ? Exit::refused : Exit::done;
}

}  // namespace sluice::cli
