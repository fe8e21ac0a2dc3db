// The statements that are running, each in one of its principal's `concurrent` places whether or not a call waits for
// it, and the ends of those that somebody may come back for. Safe to use from any thread.
#pragma once

#include <map>

#include "policy/access.h"
#include "proxy/shelf.h"
#include "proxy/warehouse.h"

namespace sluice::proxy {

// A statement that a task of this process waits for, apart from any call.
struct LocalRun {
  std::stop_source stop;
  std::stop_source ended;
  std::shared_ptr<Execution> end;  // Set before `ended` is, and not changed afterwards.
  bool was_handed_back = false;    // For the executor that started it alone.
};

// A statement that the warehouse handed back. Nobody here learns of its end without asking.
struct RemoteRun {
  std::string statement_id;
  RunOptions options;
};

// Statements go by their audit ids.
class Custody {
 public:
  // False if every place is taken.
  bool take_place(const policy::Access& access, const std::string& id);
  void leave_place(const std::string& principal, const std::string& id);
  bool has_place(const std::string& principal, const std::string& id);

  // Each of these is for a statement that has a place.
  std::shared_ptr<LocalRun> start_local(const std::string& principal, const std::string& id);
  void note_remote(const std::string& principal, RemoteRun run);

  // Null unless it is one, and has not ended.
  std::shared_ptr<LocalRun> local(const std::string& principal, const std::string& id);
  // Those that nobody has asked the warehouse about lately. The caller is to ask.
  std::vector<RemoteRun> due_for_a_look(const std::string& principal);

  void keep(const std::string& principal, const std::string& id, std::shared_ptr<Execution> end);
  std::shared_ptr<const Execution> kept(const std::string& principal, const std::string& id);
  void forget(const std::string& principal, const std::string& id);

  void sweep(Clock::time_point now);
  void stop_local_runs();

 private:
  struct Place {
    std::shared_ptr<LocalRun> local;
    std::optional<RemoteRun> remote;
    Clock::time_point next_look;
    Clock::time_point expires = Clock::time_point::max();
  };
  using Places = std::map<std::string, Place>;

  Place* find(const std::string& principal, const std::string& id);

  std::mutex mutex_;
  std::unordered_map<std::string, Places> places_;
  bool is_stopping_ = false;
  Shelf<Execution> ends_;
};

}  // namespace sluice::proxy
