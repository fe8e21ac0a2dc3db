#include "proxy/review/replay.h"

#include <boost/json/value.hpp>
#include <unordered_map>

namespace sluice::proxy::review {
namespace {

namespace json = boost::json;

// A lot of distinct cases ends at either.
constexpr std::size_t most_cases = 50'000;
constexpr std::size_t most_case_bytes = std::size_t{64} << 20;

class Replay {
 public:
  Replay(const Traffic& traffic, const Settings& settings, const VisitCase& visit)
      : traffic_(traffic), settings_(settings), visit_(visit) {}

  ReplayTotals run() {
    // What one record lacks another often has, also one from outside the period.
    for (const LogReader& log : traffic_.logs)
      search_log(log, {}, [&](std::string_view, const json::object& record) { learn_from(record); });
    for (const LogReader& log : traffic_.logs) {
      totals_.damaged += search_log(log, traffic_.filter,
                                    [&](std::string_view line, const json::object& record) { add(line, record); });
    }
    judge_cases();
    return totals_;
  }

 private:
  struct Case {
    PastStep past;
    std::uint64_t count = 0;
  };

  void learn_from(const json::object& record) {
    read_facts(record, facts_);
    if (text_of(record, "identified_by") == "jwt" && record.contains("roles"))
      last_roles_[std::string(text_of(record, "principal"))] = texts_of(record, "roles");
  }

  void add(std::string_view line, const json::object& record) {
    if (!is_replayable(record)) return;
    ++totals_.records;
    key_.clear();
    append_case_key(record, key_);
    const auto [place, is_new] = places_.try_emplace(key_, cases_.size());
    if (is_new) {
      cases_.push_back({read_past_step(record)});
      case_bytes_ += line.size();
    }
    ++cases_[place->second].count;
    if (cases_.size() >= most_cases || case_bytes_ >= most_case_bytes) judge_cases();
  }

  void judge_cases() {
    for (auto& [past, count] : cases_) {
      if (past.claims && past.claims->roles.empty()) past.claims->roles = last_roles_[past.principal];
      Retrial retrial = retry(past, settings_, facts_);
      while (ask_catalog(retrial)) retrial = retry(past, settings_, facts_);
      visit_(past, retrial, count);
    }
    cases_.clear();
    places_.clear();
    case_bytes_ = 0;
  }

  // False if there is nothing new to ask.
  bool ask_catalog(const Retrial& retrial) {
    if (!traffic_.ask_catalog || retrial.trial.verdict != Verdict::undetermined) return false;
    const policy::FactsNeeded fresh = asked_.not_yet_asked(retrial.trial.lacking);
    if (!fresh.empty()) traffic_.ask_catalog(*retrial.access, fresh, facts_);
    return !fresh.empty();
  }

  const Traffic& traffic_;
  const Settings& settings_;
  const VisitCase& visit_;
  ReplayTotals totals_;

  policy::CatalogFacts facts_;
  std::map<std::string, std::vector<std::string>> last_roles_;
  Questions asked_;

  std::vector<Case> cases_;
  std::unordered_map<std::string, std::size_t> places_;
  std::size_t case_bytes_ = 0;
  std::string key_;
};

}  // namespace

ReplayTotals replay(const Traffic& traffic, const Settings& settings, const VisitCase& visit) {
  return Replay(traffic, settings, visit).run();
}

}  // namespace sluice::proxy::review
