// A view or a user function is judged by all that it reads, at any depth, unless a role trusts it.
#pragma once

#include "policy/decision.h"
#include "policy/reach.h"
#include "policy/violation.h"

namespace sluice::policy {

// Facts that are lacking go to `needed`; a finding means something only when none were.
// With `honours_trust` false, trusted objects are judged too: a plan would show what they read.
Finding judge_views(const Reach& reach, const Access& access, bool honours_trust, const CatalogFacts& facts,
                    FactsNeeded& needed);

// Unity Catalog's kinds that hold their own rows. Any other kind is taken for a view.
bool is_plain_table(const TableInfo& table);

}  // namespace sluice::policy
