// Judges a past step under other settings.
#pragma once

#include <set>

#include "proxy/review/past_step.h"

namespace sluice::proxy {
struct Settings;
}  // namespace sluice::proxy

namespace sluice::proxy::review {

// Not one of the policy's rules: the settings would not let this caller in.
inline constexpr std::string_view unknown_principal = "principal";

struct Retrial {
  Trial trial;
  std::shared_ptr<const policy::Access> access;  // Null if the caller is not known to the settings.
  bool hides_names = false;                      // The literals that the record leaves out decide what it reaches.
};

// `more_facts` fills the gaps in the step's own.
Retrial retry(PastStep past, const Settings& settings, const policy::CatalogFacts& more_facts);

// So that the catalog is asked of each object once, whatever it answers.
class Questions {
 public:
  policy::FactsNeeded not_yet_asked(policy::FactsNeeded needed);

 private:
  std::set<policy::ObjectName> tables_, functions_;
};

enum class Change { none, refused, allowed, undetermined };
Change change_in(const PastStep& past, const Trial& trial);
std::string_view name_of(Change change);

}  // namespace sluice::proxy::review
