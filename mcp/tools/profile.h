// The one scan behind profile_table, and how to read its row.
#pragma once

#include <boost/json/object.hpp>
#include <string>

#include "policy/access.h"
#include "proxy/result_set.h"

namespace sluice::mcp {

std::string profile_sql(const policy::TableInfo& table);
// `result` is the one row that profile_sql gave for this table.
boost::json::object read_profile(const policy::TableInfo& table, const policy::Access& access,
                                 const proxy::ResultSet& result);

}  // namespace sluice::mcp
