// The results of a driver's four metadata calls, with JDBC's columns, from the catalog as the principal may see it.
#pragma once

#include "proxy/gateway.h"

namespace sluice::proxy::compat {

enum class Depth { catalogs, schemas, tables, columns };

// Names are patterns as in LIKE, in any letter case.
struct Listing {
  Depth depth = Depth::catalogs;
  std::string catalog = "%";
  std::string schema = "%";
  std::string table = "%";
  std::string column = "%";
  std::vector<std::string> table_types;  // None means all.
};

// The tool that gives the same answer.
std::string_view tool_for(Depth depth);

// For use inside `Gateway::serve`.
Task<Outcome<ResultSet>> list(Gateway& gateway, const Call& call, const Listing& listing);

// A driver's pattern as one of LIKE. Spark's server also takes `*`, `.*` and the empty pattern for any text.
std::string like_pattern(std::string_view given);
bool is_like(std::string_view text, std::string_view pattern);

}  // namespace sluice::proxy::compat
