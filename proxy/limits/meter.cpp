#include "proxy/limits/meter.h"

#include <algorithm>

namespace sluice::proxy {

WallTime steady_now() {
  return WallTime(std::chrono::floor<WallTime::duration>(std::chrono::steady_clock::now().time_since_epoch()));
}

// The upper bound forgets what was spent while the clock was set far ahead.
bool Meter::Slice::counts(const policy::Quota& quota, WallTime now) const {
  return last > now - quota.window && last <= now + quota.window;
}

std::uint64_t Meter::left(const policy::Quota& quota, WallTime now) const {
  std::uint64_t left = quota.amount;
  for (const Slice& slice : slices_) {
    if (slice.counts(quota, now)) left -= std::min(left, slice.spent);
  }
  return left;
}

void Meter::spend(std::uint64_t amount, const policy::Quota& quota, WallTime now) {
  if (amount == 0) return;
  // One slice more than a window needs, so that each has aged out by its next turn.
  const auto width = std::chrono::milliseconds(quota.window) / (std::ssize(slices_) - 1) + std::chrono::milliseconds(1);
  Slice& slice = slices_[static_cast<std::size_t>(now.time_since_epoch() / width) % slices_.size()];
  if (!slice.counts(quota, now)) slice = {};
  slice = {.last = std::max(slice.last, now), .spent = slice.spent + amount};
}

std::chrono::seconds Meter::wait_for(std::uint64_t amount, const policy::Quota& quota, WallTime now) const {
  amount = std::min(amount, quota.amount);
  if (left(quota, now) >= amount) return {};
  WallTime soonest = now + 2 * quota.window;
  for (const Slice& slice : slices_) {
    if (!slice.counts(quota, now)) continue;
    const WallTime end = slice.last + quota.window;
    if (left(quota, end) >= amount) soonest = std::min(soonest, end);
  }
  return std::chrono::ceil<std::chrono::seconds>(soonest - now);
}

}  // namespace sluice::proxy
