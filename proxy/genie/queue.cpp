#include "proxy/genie/queue.h"

#include <algorithm>
#include <boost/scope/scope_exit.hpp>

namespace sluice::proxy {

using namespace std::chrono_literals;

Task<bool> QuestionQueue::wait_for_turn(Clock::time_point arrival, std::optional<policy::Quota> rate,
                                        Clock::time_point deadline, std::stop_token stop) {
  const auto place = [&] {
    const std::scoped_lock lock(mutex_);
    return waiting_.insert(arrival);
  }();
  const boost::scope::scope_exit leave([&] {
    const std::scoped_lock lock(mutex_);
    waiting_.erase(place);
  });
  while (!take_turn(place, rate)) {
    if (Clock::now() >= deadline) co_return false;
    if (!co_await sleep_for(50ms, stop)) co_return false;
  }
  co_return true;
}

bool QuestionQueue::take_turn(Waiting::iterator place, const std::optional<policy::Quota>& rate) {
  const std::scoped_lock lock(mutex_);
  if (place != waiting_.begin() || Clock::now() < not_before_) return false;
  if (rate && sent_.left(*rate, steady_now()) == 0) return false;
  if (rate) sent_.spend(1, *rate, steady_now());
  // While Genie throttles, one question finds out for all whether it has stopped.
  if (pause_ > 0s) not_before_ = Clock::now() + 1s;
  return true;
}

void QuestionQueue::keep_place(const std::string& conversation, Clock::time_point arrival, Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  kept_[conversation] = {arrival, now + 2min};
}

Clock::time_point QuestionQueue::take_place(const std::string& conversation, Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(kept_, [&](const auto& place) { return place.second.expiry < now; });
  const auto place = kept_.extract(conversation);
  return place ? place.mapped().arrival : now;
}

void QuestionQueue::note_throttled(std::optional<std::chrono::seconds> retry_after) {
  const std::scoped_lock lock(mutex_);
  // At five questions a minute, a place comes free every twelve seconds.
  pause_ = std::clamp<Clock::duration>(2 * pause_, 1s, 12s);
  not_before_ = Clock::now() + (retry_after ? std::clamp<Clock::duration>(*retry_after, 1s, 5min) : pause_);
}

void QuestionQueue::note_accepted() {
  const std::scoped_lock lock(mutex_);
  pause_ = {};
}

}  // namespace sluice::proxy
