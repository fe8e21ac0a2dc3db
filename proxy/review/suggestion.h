// Drafts a least-privilege file. Each role keeps all that restricts, and grants only what was used.
#pragma once

#include <boost/json/value.hpp>

#include "policy/setting.h"
#include "proxy/review/replay.h"

namespace sluice::proxy::review {

struct Suggestion {
  boost::json::value file;  // Mappings, lists and texts, in the order of today's file.
  ReplayTotals totals;
  std::vector<std::string> notes;  // Sentences for whoever reads it.
};

// `root` is the file that `settings` were read from.
Suggestion suggest(const Traffic& traffic, const Settings& settings, const policy::Setting& root);

}  // namespace sluice::proxy::review
