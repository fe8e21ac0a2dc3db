#pragma once

#include <boost/json/fwd.hpp>

#include "proxy/identity/identity.h"
#include "proxy/identity/identity_settings.h"

namespace sluice::proxy {

// Judges the claims of a JWT whose issuer and signature have passed, and maps them to a principal.
// The grant always has an expiry.
std::expected<TokenGrant, Rejection> grant_for(const boost::json::object& claims, const OidcProvider& provider,
                                               const policy::Policy& policy, std::chrono::sys_seconds now);

}  // namespace sluice::proxy
