// The least that each caller needs of today's policy for its recorded traffic to pass.
#pragma once

#include <set>

#include "proxy/review/retrial.h"

namespace sluice::proxy::review {

// An entry for a role, such as {"tables.allow", "main.sales.orders"}, that grants no more than `from` does today.
struct Need {
  std::string_view key;
  std::string text;
  std::string from;  // A role.

  auto operator<=>(const Need&) const = default;
};

// One principal, with one set of roles.
class Usage {
 public:
  explicit Usage(std::shared_ptr<const policy::Access> access) : access_(std::move(access)) {}

  // For a step that was allowed, and that today's policy does not refuse.
  void add(const PastStep& past, const Retrial& retrial);
  std::set<Need> needs() const;

 private:
  std::shared_ptr<const policy::Access> access_;
  std::set<policy::Reliance> reliances_;
  bool has_run_sql_ = false;
  bool has_hidden_names_ = false;
};

}  // namespace sluice::proxy::review
