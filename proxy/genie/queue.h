// Genie takes only a few questions a minute from a whole workspace, and queues none. This one does, in order of
// arrival. Safe to use from any thread.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "proxy/limits/meter.h"
#include "proxy/task.h"

namespace sluice::proxy {

class QuestionQueue {
 public:
  // True when it is this question's turn; false if it is stopped or the deadline comes first.
  // A question that was throttled comes back with its first `arrival`, and so keeps its place.
  Task<bool> wait_for_turn(Clock::time_point arrival, std::optional<policy::Quota> rate, Clock::time_point deadline,
                           std::stop_token stop);

  // A question that is handed back from the queue keeps its `arrival` for the conversation's next call, if that comes
  // within two minutes. Meanwhile it holds up no other.
  void keep_place(const std::string& conversation, Clock::time_point arrival, Clock::time_point now);
  Clock::time_point take_place(const std::string& conversation, Clock::time_point now);

  // What Genie said to a question. Throttling holds up all of them, for longer each time that it repeats.
  void note_throttled(std::optional<std::chrono::seconds> retry_after);
  void note_accepted();

 private:
  using Waiting = std::multiset<Clock::time_point>;
  bool take_turn(Waiting::iterator place, const std::optional<policy::Quota>& rate);

  std::mutex mutex_;
  Waiting waiting_;
  struct KeptPlace {
    Clock::time_point arrival, expiry;
  };
  std::map<std::string, KeptPlace> kept_;
  Meter sent_;
  Clock::time_point not_before_;
  Clock::duration pause_{};  // Zero unless Genie is throttling.
};

}  // namespace sluice::proxy
