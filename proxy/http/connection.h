// Serves one client's requests in turn.
#pragma once

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "proxy/http/site.h"

namespace sluice::proxy::http {

class Wire;

// What the connections of one server share. Safe to call from any thread.
class Commons {
 public:
  std::shared_ptr<const Site> site() const;
  void replace(std::shared_ptr<const Site> site);

  // Counts a connection as the principal's until the result is destroyed; null if it already has `most`.
  std::shared_ptr<void> claim(const std::string& principal, std::uint64_t most);

  std::atomic<bool> draining = false;

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Site> site_;
  std::unordered_map<std::string, std::uint64_t> claims_;
};

enum class Welcome { served, turned_away };
Task<> serve_connection(Wire& wire, Commons& commons, Welcome welcome);

}  // namespace sluice::proxy::http
