#pragma once

#include <expected>
#include <string>
#include <variant>

#include "policy/refusal.h"

namespace sluice::proxy {

enum class FaultKind {
  statement,  // The warehouse rejected the SQL, or it failed while running.
  not_found,
  warehouse,  // Unreachable, refusing the credential, or answering nonsense.
  audit,      // The record could not be written.
  cancelled,
};

// Something that went wrong, as opposed to being refused. The message goes to the agent.
struct Fault {
  FaultKind kind = FaultKind::warehouse;
  std::string message;
};

using Failure = std::variant<policy::Refusal, Fault>;

template <typename T = void>
using Outcome = std::expected<T, Failure>;

inline std::string describe(const Failure& failure) {
  if (const auto* refusal = std::get_if<policy::Refusal>(&failure)) return policy::describe(*refusal);
  return std::get<Fault>(failure).message;
}

}  // namespace sluice::proxy
