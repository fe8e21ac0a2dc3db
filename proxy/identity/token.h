#pragma once

#include <string>

#include "proxy/crypto.h"

namespace sluice::proxy {

// 256 random bits, so that a plain digest is safe to store. The prefix lets secret scanners find one that has leaked.
inline std::string new_token() { return "sluice_" + random_hex(32); }

}  // namespace sluice::proxy
