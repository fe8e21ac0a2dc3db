#include "proxy/review/ledger.h"

#include <boost/json/value.hpp>
#include <ranges>
#include <utility>

#include "grammar/text.h"
#include "proxy/audit/chain.h"

namespace sluice::proxy::review {
namespace {

using namespace std::chrono_literals;

// Between this machine's clock and Databricks'.
constexpr auto clock_gap = 2min;
// From a decision to the start of its statement: Genie and a warehouse's start get ten minutes each.
constexpr auto longest_lead = 20min;

// Databricks writes one id with hyphens here and without them there.
std::string bare_id(std::string_view id) {
  std::string bare = sql::lower_case(id);
  std::erase(bare, '-');
  return bare;
}

}  // namespace

Ledger::Ledger(std::span<const LogReader> logs, Moment since) {
  const std::string first_wanted = record_time(since - longest_lead - clock_gap);
  for (const LogReader& log : logs) {
    bool is_first = true;
    damaged_ += search_log(log, {}, [&](std::string_view line, const boost::json::object& record) {
      const std::string_view time = text_of(record, "time");
      if (std::exchange(is_first, false) && parse_link(line).value_or(Link()).seq > 1)
        known_from_ = std::max(known_from_, parse_record_time(time));
      if (time >= first_wanted) add(record, parse_record_time(time));
    });
  }
}

void Ledger::add(const boost::json::object& record, Moment time) {
  const std::string_view event = text_of(record, "event");
  const std::string id(text_of(record, "id"));
  if (event == "decision" && text_of(record, "verdict") == "allow") {
    if (record.contains("sql_sent")) unanswered_[id] = time;
    if (record.contains("genie_space")) questions_[bare_id(text_of(record, "genie_space"))].insert(time);
  }
  if (!record.contains("statement_id")) return;
  sent_.emplace(bare_id(text_of(record, "statement_id")), Sent{time, event == "review"});
  unanswered_.erase(id);
}

Ledger::Account Ledger::account_for(const UpstreamStatement& statement) {
  if (const auto sent = sent_.find(bare_id(statement.id)); sent != sent_.end()) {
    sent->second.was_given = true;
    return sent->second.by_genie ? Account::genie : Account::gate;
  }
  const Moment earliest = statement.started - longest_lead - clock_gap;
  const Moment latest = statement.started + clock_gap;
  // Whoever has the credential can copy a tag, so it vouches for one statement, and only where the log has no id.
  const auto tagged = unanswered_.find(statement.audit_id);
  if (tagged != unanswered_.end() && tagged->second >= earliest && tagged->second <= latest) {
    unanswered_.erase(tagged);
    return Account::gate;
  }
  // Genie tries statements that it never reports.
  const auto space = questions_.find(bare_id(statement.genie_space));
  if (space == questions_.end()) return Account::none;
  const auto question = space->second.lower_bound(earliest);
  return question != space->second.end() && *question <= latest ? Account::genie : Account::none;
}

Ledger::Coverage Ledger::coverage(Moment since, Moment before) const {
  Coverage coverage;
  for (const Sent& sent : std::views::values(sent_)) {
    if (sent.was_given) {
      ++coverage.given;
    } else if (sent.time >= since + clock_gap && sent.time < before) {
      ++coverage.not_given;
    }
  }
  return coverage;
}

}  // namespace sluice::proxy::review
