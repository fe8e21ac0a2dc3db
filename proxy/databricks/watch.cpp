#include "proxy/databricks/watch.h"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/thread_pool.hpp>

namespace sluice::proxy::databricks {
namespace {

using namespace std::chrono_literals;

// Databricks drops a statement that nobody has polled for 15 minutes.
constexpr Clock::duration keep_alive_period = 5min;
constexpr Clock::duration start_poll_period = 2s;
constexpr Clock::duration result_retention = 15min;
constexpr Clock::duration cancel_period = 5s;
constexpr int max_cancels = 120;
constexpr int max_retained = 32;

Task<> see_through(RunningStatement& statement, std::stop_token stop) {
  while (!statement.final_reply() && !statement.was_cancelled() && Clock::now() < statement.deadline()) {
    const Clock::duration period = statement.has_started() ? keep_alive_period : start_poll_period;
    if (!co_await sleep_for(std::min(period, statement.deadline() - Clock::now()), stop)) co_return;
    const Persistence once{.stop = stop, .deadline = Clock::now() + 5s, .attempts = 1};
    std::ignore = co_await statement.refresh(once);
  }
  for (int attempt = 0; attempt < max_cancels && !statement.final_reply(); ++attempt) {
    if (!co_await statement.cancel() && !co_await sleep_for(cancel_period, stop)) co_return;
  }
}

}  // namespace

struct Watch::State {
  struct Watched {
    std::shared_ptr<RunningStatement> statement;
    std::stop_source done;
  };

  std::mutex mutex;
  std::map<std::pair<const Api*, std::string>, Watched> watched;
  int retained = 0;  // The thread's own.
  boost::asio::thread_pool thread{1};

  Task<> follow(Watched one) {
    co_await see_through(*one.statement, one.done.get_token());
    // A poll may yet come for the result, or for the reason why there is none.
    if (++retained <= max_retained) co_await sleep_for(result_retention, one.done.get_token());
    --retained;
    remove(*one.statement);
  }

  void remove(const RunningStatement& statement) {
    const std::scoped_lock lock(mutex);
    const auto found = watched.find({&statement.api, statement.id});
    if (found == watched.end() || found->second.statement.get() != &statement) return;
    found->second.done.request_stop();
    watched.erase(found);
  }
};

Watch::Watch() : state_(std::make_unique<State>()) {}

Watch::~Watch() {
  {
    const std::scoped_lock lock(state_->mutex);
    for (auto& [key, one] : state_->watched) one.done.request_stop();
  }
  state_->thread.join();
}

void Watch::add(const std::shared_ptr<RunningStatement>& statement) {
  const std::scoped_lock lock(state_->mutex);
  const auto [entry, added] = state_->watched.try_emplace({&statement->api, statement->id}, statement);
  if (added) boost::asio::co_spawn(state_->thread, state_->follow(entry->second), boost::asio::detached);
}

std::shared_ptr<RunningStatement> Watch::find(const Api& api, const std::string& id) const {
  const std::scoped_lock lock(state_->mutex);
  const auto found = state_->watched.find({&api, id});
  return found == state_->watched.end() ? nullptr : found->second.statement;
}

void Watch::remove(const RunningStatement& statement) { state_->remove(statement); }

}  // namespace sluice::proxy::databricks
