// Judges recorded traffic again, in memory that follows the size of the catalog and not that of the log.
#pragma once

#include "proxy/audit/search.h"
#include "proxy/review/retrial.h"

namespace sluice::proxy::review {

struct Traffic {
  std::vector<LogReader> logs;
  RecordFilter filter;
  // May be empty. Adds what the catalog says today of objects that the records know too little of.
  std::function<void(const policy::Access&, const policy::FactsNeeded&, policy::CatalogFacts&)> ask_catalog;
};

struct ReplayTotals {
  std::uint64_t records = 0;  // Those that were judged.
  std::uint64_t damaged = 0;  // Lines that are not records.
};

// Records that must be judged alike are judged once: `past` is the first of `count`. They may come in several lots.
using VisitCase = std::function<void(const PastStep& past, const Retrial& retrial, std::uint64_t count)>;

ReplayTotals replay(const Traffic& traffic, const Settings& settings, const VisitCase& visit);

}  // namespace sluice::proxy::review
