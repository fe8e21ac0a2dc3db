// What the audit logs know of the statements that reached the warehouse.
#pragma once

#include <chrono>
#include <map>
#include <set>
#include <span>
#include <unordered_map>

#include "proxy/audit/search.h"

namespace sluice::proxy::review {

using Moment = std::chrono::system_clock::time_point;

// A row of Databricks' query history.
struct UpstreamStatement {
  std::string id;
  Moment started;
  std::string identity, client, text, genie_space, audit_id;
};

class Ledger {
 public:
  // Keeps what is needed for statements that started at `since` or later.
  Ledger(std::span<const LogReader> logs, Moment since);

  enum class Account { gate, genie, none };
  // Give each statement once.
  Account account_for(const UpstreamStatement& statement);

  // Of the statements that the logs show in the period, how many were given, and how many were not.
  struct Coverage {
    std::uint64_t given = 0, not_given = 0;
  };
  Coverage coverage(Moment since, Moment before) const;

  std::uint64_t damaged_lines() const { return damaged_; }
  // Where records were deleted, nothing is known before the first that is left.
  Moment known_from() const { return known_from_; }

 private:
  void add(const boost::json::object& record, Moment time);

  struct Sent {
    Moment time;
    bool by_genie = false;
    bool was_given = false;
  };
  std::unordered_map<std::string, Sent> sent_;          // By the warehouse's id.
  std::unordered_map<std::string, Moment> unanswered_;  // By the record's id: its statement's id never came.
  std::map<std::string, std::set<Moment>> questions_;   // By Genie space.
  std::uint64_t damaged_ = 0;
  Moment known_from_;
};

}  // namespace sluice::proxy::review
