#pragma once

#include <algorithm>
#include <thread>

namespace sluice::proxy {

// How many threads to give a job that can use the whole machine.
inline unsigned cores() { return std::clamp(std::thread::hardware_concurrency(), 1U, 16U); }

}  // namespace sluice::proxy
