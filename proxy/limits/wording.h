// How refusals speak of quotas and waiting.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "policy/limits.h"

namespace sluice::proxy {

// "600 calls per minute"
std::string describe(const policy::Quota& quota, std::string_view unit);
// "Try again in 3 minutes."; the time is rounded up.
std::string try_again_in(std::chrono::seconds wait);

}  // namespace sluice::proxy
