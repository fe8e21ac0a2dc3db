#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "grammar/expression.h"
#include "policy/clause.h"
#include "policy/refusal.h"

namespace sluice::policy {

// A refusal whose line and column are not yet worked out.
struct Violation {
  Rule rule = Rule::parse;
  sql::Position at;
  std::string message;
  std::string hint;
  const Clause* clause = nullptr;  // Null where no file could change it.

  Violation by(const Clause* deciding) && {
    clause = deciding;
    return std::move(*this);
  }
};

// Empty if nothing is wrong.
using Finding = std::optional<Violation>;

// Keeps whichever stands first in the text.
inline void keep_first(Finding& first, Finding other) {
  if (other && (!first || other->at.offset < first->at.offset)) first = std::move(other);
}

// A name from the request, cut to a length that suits a message.
std::string shown(std::string_view name);

}  // namespace sluice::policy
