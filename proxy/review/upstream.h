// What Databricks says of Sluice's own credentials. These statements pass the gate and are recorded like any other,
// under a policy that opens the query history alone and is nobody else's.
#pragma once

#include <set>

#include "proxy/gateway.h"
#include "proxy/review/ledger.h"

namespace sluice::proxy::review {

class Upstream {
 public:
  Upstream(Gateway& gateway, std::shared_ptr<const Settings> settings)
      : gateway_(gateway), settings_(std::move(settings)) {}

  // The user behind each credential of the file, in lower case.
  Outcome<std::set<std::string>> identities();

  struct Search {
    std::set<std::string> identities;
    Moment since, before;
    std::string reader;  // The principal whose credential reads the history; empty for the shared one.
  };
  // In the order of their start.
  Outcome<> for_each_statement(const Search& search, const std::function<void(const UpstreamStatement&)>& visit);

 private:
  Outcome<ResultSet> run(const std::string& principal, SqlRequest request);

  Gateway& gateway_;
  std::shared_ptr<const Settings> settings_;
};

}  // namespace sluice::proxy::review
