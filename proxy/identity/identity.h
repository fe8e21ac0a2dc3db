#pragma once

#include <expected>
#include <memory>
#include <string>
#include <string_view>

#include "policy/access.h"

namespace sluice::proxy {

struct Identity {
  std::shared_ptr<const policy::Access> access;
  std::string_view method;  // "token", "jwt" or "certificate".
};

// Neither text ever quotes what the caller sent.
struct Rejection {
  enum class Kind { no_token, bad_token, lacks_scope, no_rights, cannot_check };

  Kind kind = Kind::bad_token;
  std::string reason;  // A fixed word, for records and metrics.
  std::string message;
};

using Identified = std::expected<Identity, Rejection>;

inline std::unexpected<Rejection> bad_token(std::string reason, std::string message) {
  return std::unexpected(Rejection{Rejection::Kind::bad_token, std::move(reason), std::move(message)});
}

}  // namespace sluice::proxy
