#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "cli/audit_formats.h"
#include "cli/audit_reading.h"
#include "cli/config.h"
#include "grammar/text.h"
#include "proxy/audit/ocsf.h"
#include "proxy/audit/search.h"
#include "proxy/audit/verify.h"
#include "proxy/plain_text.h"
#include "proxy/review/trial.h"

namespace sluice::cli {
namespace {

using policy::ConfigError;
using proxy::plain_text;

// Without a file, the log and its key are in the usual state folder, as the demo's are.
std::shared_ptr<const proxy::Settings> settings_for(const AuditOptions& options) {
  return read_config(find_config({.config = options.source.config, .demo = options.source.config.empty()}));
}

proxy::LogReader open_log(const AuditOptions& options, const proxy::Settings& settings, ProgressLine& progress) {
  return open_logs({options.dir.empty() ? settings.audit.dir : std::filesystem::path(options.dir)}, progress).front();
}

// A misspelt word would match nothing, and that would read as "it never happened".
void require_one_of(const std::string& option, const std::string& word, const std::vector<std::string_view>& choices) {
  if (word.empty() || std::ranges::contains(choices, sql::lower_case(word))) return;
  std::string list;
  for (const std::string_view choice : choices) list += (list.empty() ? "" : ", ") + std::string(choice);
  throw ConfigError(option + " takes one of " + list + ", not `" + word + "`");
}

proxy::RecordFilter read_filter(const AuditOptions& options) {
  require_one_of("--rule", options.rule, proxy::review::rule_ids());
  require_one_of("--verdict", options.verdict, {"allow", "deny", "undetermined"});
  require_one_of(
      "--event", options.event,
      {"decision", "outcome", "poll", "cancel", "call", "check", "review", "shadow", "login_failure", "start",
       "policy_load", "write_failure", proxy::recovery_event, proxy::rotation_event, proxy::retention_event});
  return {.principal = options.principal,
          .rule = options.rule,
          .verdict = options.verdict,
          .event = options.event,
          .id = options.id,
          .table = options.table,
          .since = read_time("--since", options.since, false),
          .before = read_time("--until", options.until, true)};
}

Exit print_records(const AuditOptions& options, std::string_view format) {
  std::ios::sync_with_stdio(false);
  const proxy::RecordFilter filter = read_filter(options);
  ProgressLine progress;
  const proxy::LogReader log = open_log(options, *settings_for(options), progress);
  if (format == "csv") progress.print(csv_header());
  const std::uint64_t damaged = search_log(log, filter, [&](std::string_view line, const boost::json::object& record) {
    progress.print(format == "jsonl"  ? plain_text(line)
                   : format == "ocsf" ? plain_text(proxy::to_ocsf(record))
                   : format == "csv"  ? record_csv(record)
                                      : record_summary(record));
  });
  progress.clear();
  return report_damage(damaged) ? Exit::refused : Exit::done;
}

}  // namespace

Exit audit_verify_command(const AuditOptions& options) {
  std::vector<proxy::Head> heads;
  for (const std::string& text : options.heads) {
    const auto head = proxy::parse_head(text);
    if (!head) throw ConfigError("--head takes SEQ:MAC as the process log prints it, not `" + text + "`");
    heads.push_back(*head);
  }
  const auto settings = settings_for(options);
  ProgressLine progress;
  const proxy::LogReader log = open_log(options, *settings, progress);
  std::vector<std::string> keys;
  for (const std::string& file : options.key_files) keys.push_back(proxy::read_key_file(file));
  if (keys.empty()) keys.push_back(load_key(*settings, proxy::KeyUse::audit));

  const proxy::Verification found = verify_log(log, keys, heads);
  progress.clear();
  for (const std::string& note : found.notes) std::cout << "Note: " << plain_text(note) << '\n';
  for (const std::string& fault : found.faults) std::cout << plain_text(fault) << '\n';
  if (found.fault_count > 0) {
    std::cout << "FAILED: " << found.fault_count << (found.fault_count == 1 ? " fault" : " faults") << '\n';
    return Exit::refused;
  }
  std::cout << "OK: " << found.records << (found.records == 1 ? " record" : " records") << " in " << log.files().size()
            << (log.files().size() == 1 ? " file" : " files") << ", head " << to_text(found.head) << '\n';
  return Exit::done;
}

Exit audit_search_command(const AuditOptions& options) {
  if (!options.format.empty()) return print_records(options, options.format);
  return print_records(options, isatty(STDOUT_FILENO) != 0 ? "text" : "jsonl");
}

Exit audit_export_command(const AuditOptions& options) {
  return print_records(options, options.format.empty() ? "ocsf" : options.format);
}

}  // namespace sluice::cli
