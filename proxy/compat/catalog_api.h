// Unity Catalog's REST API for catalogs, schemas and tables, answered from the catalog as the principal may see it.
// Replies are written field by field, so no location, owner, property or definition can be in one.
#pragma once

#include <map>

#include "proxy/compat/desk.h"

namespace sluice::proxy::compat {

struct CatalogRequest {
  std::string kind;  // "catalogs", "schemas" or "tables".
  std::string name;  // Empty for a list.
  std::map<std::string, std::string, std::less<>> query;
};

// The tool that gives the same answer.
std::string_view tool_for(const CatalogRequest& request);

// The reply's JSON. For use inside `serve`.
Task<Outcome<std::string>> answer_catalog_request(Desk& desk, const Call& call, const CatalogRequest& request);

}  // namespace sluice::proxy::compat
