// Finds tables across catalogs, in bounded time however large the metastore is.
#pragma once

#include <boost/json/array.hpp>
#include <string>
#include <vector>

#include "proxy/gateway.h"

namespace sluice::mcp {

struct FoundTables {
  boost::json::array tables;  // As list_tables shows them.
  bool truncated = false;
  std::vector<std::string> notes;
};

// Looks first where the search points, then in the default namespace, then everywhere else.
proxy::Task<proxy::Outcome<FoundTables>> find_tables(proxy::Gateway& gateway, const proxy::Call& call,
                                                     std::string search);

}  // namespace sluice::mcp
