#include "proxy/limits/turnstile.h"

#include <atomic>

#include "proxy/limits/wording.h"

namespace sluice::proxy {
namespace {

std::unexpected<Failure> refuse(std::string message, std::chrono::seconds wait) {
  return std::unexpected<Failure>(
      policy::Refusal{.rule = policy::Rule::rate, .message = std::move(message), .hint = try_again_in(wait)});
}

std::unexpected<Failure> refuse_as_busy(const policy::Limits& limits) {
  return refuse("Your earlier calls are still running; the limit is " + std::to_string(limits.concurrent) + " at once.",
                std::chrono::seconds(5));
}

}  // namespace

// A place in the queue, and then among the running. Made under the mutex; gives up whichever it holds when destroyed.
class Turnstile::Ticket {
 public:
  Ticket(std::shared_ptr<Turnstile> owner, Lane& lane) : owner_(std::move(owner)), lane_(lane) {
    lane_.waiting.push_back(this);
  }
  Ticket(const Ticket&) = delete;
  ~Ticket() {
    const std::lock_guard lock(owner_->mutex_);
    if (running) {
      --lane_.running;
    } else {
      lane_.waiting.remove(this);
    }
    advance(lane_);
  }

  std::atomic<bool> running = false;
  std::stop_source wake;

 private:
  std::shared_ptr<Turnstile> owner_;
  Lane& lane_;
};

Task<Outcome<Admission>> Turnstile::admit(const policy::Access& access, std::stop_token stop) {
  auto entered = enter(access);
  if (!entered) co_return std::unexpected(std::move(entered.error()));
  const std::shared_ptr<Ticket> ticket = *std::move(entered);
  if (ticket->running) co_return ticket;

  const std::stop_callback on_stop(stop, [&ticket] { ticket->wake.request_stop(); });
  co_await sleep_for(queue_.wait, ticket->wake.get_token());
  if (stop.stop_requested()) co_return std::unexpected(Fault{FaultKind::cancelled, "The call was cancelled."});
  if (!ticket->running) co_return refuse_as_busy(access.limits());
  co_return ticket;
}

Outcome<std::shared_ptr<Turnstile::Ticket>> Turnstile::enter(const policy::Access& access) {
  const policy::Limits& limits = access.limits();
  const std::lock_guard lock(mutex_);
  const WallTime now = steady_now();
  forget_idle_lanes(now);
  Lane& lane = lanes_[access.principal()];
  if (lane.waiting.size() >= queue_.length) return refuse_as_busy(limits);
  if (const auto& quota = limits.calls) {
    if (lane.calls.left(*quota, now) == 0) {
      return refuse("You have reached your limit of " + describe(*quota, "calls") + '.',
                    lane.calls.wait_for(1, *quota, now));
    }
    lane.calls.spend(1, *quota, now);
    lane.forget_after = now + quota->window;
  }
  lane.places = limits.concurrent;
  auto ticket = std::make_shared<Ticket>(shared_from_this(), lane);
  advance(lane);
  return ticket;
}

void Turnstile::advance(Lane& lane) {
  for (; lane.running < lane.places && !lane.waiting.empty(); lane.waiting.pop_front()) {
    ++lane.running;
    lane.waiting.front()->running = true;
    lane.waiting.front()->wake.request_stop();
  }
}

// An identity provider can bring any number of principals.
void Turnstile::forget_idle_lanes(WallTime now) {
  if (lanes_.size() < sweep_at_) return;
  std::erase_if(lanes_,
                [&](const auto& entry) { return entry.second.running == 0 && entry.second.forget_after <= now; });
  sweep_at_ = 2 * lanes_.size() + 1'000;
}

}  // namespace sluice::proxy
