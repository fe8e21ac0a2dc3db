#include "proxy/gateway/custody.h"

#include "proxy/submissions.h"

namespace sluice::proxy {
namespace {

constexpr auto time_between_looks = std::chrono::milliseconds(250);
constexpr auto time_to_keep_an_end = std::chrono::minutes(15);

}  // namespace

std::size_t footprint_of(const ResultSet& rows) {
  std::size_t bytes = rows.byte_count() + sizeof(std::size_t) * rows.row_count() * rows.columns().size();
  for (const ResultColumn& column : rows.columns()) bytes += sizeof(column) + column.name.size() + column.type.size();
  return bytes;
}

Custody::Place* Custody::find(const std::string& principal, const std::string& id) {
  const auto places = places_.find(principal);
  if (places == places_.end()) return nullptr;
  const auto place = places->second.find(id);
  return place == places->second.end() ? nullptr : &place->second;
}

bool Custody::take_place(const policy::Access& access, const std::string& id) {
  const std::lock_guard lock(mutex_);
  Places& places = places_[access.principal()];
  if (places.size() >= access.limits().concurrent) {
    std::erase_if(places, [now = Clock::now()](const auto& place) { return place.second.expires <= now; });
  }
  return places.size() < access.limits().concurrent && places.try_emplace(id).second;
}

void Custody::leave_place(const std::string& principal, const std::string& id) {
  const std::lock_guard lock(mutex_);
  if (const auto places = places_.find(principal); places != places_.end()) places->second.erase(id);
}

bool Custody::has_place(const std::string& principal, const std::string& id) {
  const std::lock_guard lock(mutex_);
  return find(principal, id) != nullptr;
}

std::shared_ptr<LocalRun> Custody::start_local(const std::string& principal, const std::string& id) {
  auto run = std::make_shared<LocalRun>();
  const std::lock_guard lock(mutex_);
  if (is_stopping_) run->stop.request_stop();
  places_[principal][id].local = run;
  return run;
}

void Custody::note_remote(const std::string& principal, RemoteRun run) {
  const std::lock_guard lock(mutex_);
  Place& place = places_[principal][run.options.audit_id];
  // By then it has been cancelled for its time.
  place.expires = Clock::now() + run.options.start_limit + run.options.time_limit;
  place.remote = std::move(run);
}

std::shared_ptr<LocalRun> Custody::local(const std::string& principal, const std::string& id) {
  const std::lock_guard lock(mutex_);
  const Place* place = find(principal, id);
  return place != nullptr ? place->local : nullptr;
}

std::vector<RemoteRun> Custody::due_for_a_look(const std::string& principal) {
  const std::lock_guard lock(mutex_);
  const auto now = Clock::now();
  std::vector<RemoteRun> due;
  for (auto& [id, place] : places_[principal]) {
    if (!place.remote || place.next_look > now) continue;
    place.next_look = now + time_between_looks;
    due.push_back(*place.remote);
  }
  return due;
}

void Custody::keep(const std::string& principal, const std::string& id, std::shared_ptr<Execution> end) {
  const ResultSet* rows = end->outcome ? std::get_if<ResultSet>(&*end->outcome) : nullptr;
  const std::size_t bytes = end->outcome ? footprint_of(*rows) : describe(end->outcome.error()).size();
  ends_.put(principal, id, std::move(end), bytes, time_to_keep_an_end);
}

std::shared_ptr<const Execution> Custody::kept(const std::string& principal, const std::string& id) {
  return ends_.find(principal, id);
}

void Custody::forget(const std::string& principal, const std::string& id) { ends_.erase(principal, id); }

void Custody::sweep(Clock::time_point now) {
  ends_.sweep(now);
  const std::lock_guard lock(mutex_);
  for (auto& [principal, places] : places_) {
    std::erase_if(places, [&](const auto& place) { return place.second.expires <= now; });
  }
  std::erase_if(places_, [](const auto& places) { return places.second.empty(); });
}

void Custody::stop_local_runs() {
  const std::lock_guard lock(mutex_);
  is_stopping_ = true;
  for (auto& [principal, places] : places_) {
    for (auto& [id, place] : places) {
      if (place.local) place.local->stop.request_stop();
    }
  }
}

}  // namespace sluice::proxy
