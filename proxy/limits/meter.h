#pragma once

#include <array>
#include <chrono>
#include <cstdint>

#include "policy/limits.h"

namespace sluice::proxy {

using WallTime = std::chrono::sys_time<std::chrono::milliseconds>;
// For a meter that is not stored, and so need not follow the calendar.
WallTime steady_now();

// What was spent in a sliding window, in fixed space. Spending is grouped in slices of the window and counts until the
// last of its slice has aged out, so no window ever holds more than the quota. Its bytes are a stored format.
class Meter {
 public:
  std::uint64_t left(const policy::Quota& quota, WallTime now) const;
  void spend(std::uint64_t amount, const policy::Quota& quota, WallTime now);
  // How long until `amount` is left, or all of the quota if that is less.
  std::chrono::seconds wait_for(std::uint64_t amount, const policy::Quota& quota, WallTime now) const;

 private:
  struct Slice {
    WallTime last;
    std::uint64_t spent = 0;

    bool counts(const policy::Quota& quota, WallTime now) const;
  };
  std::array<Slice, 30> slices_{};
};

}  // namespace sluice::proxy
