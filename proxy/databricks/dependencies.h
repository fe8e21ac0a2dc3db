// What a view or function reads, by Unity Catalog's account.
#pragma once

#include "policy/catalog.h"
#include "proxy/databricks/fields.h"

namespace sluice::proxy::databricks {

// Absent if there is no list. The list has no way to name a path, so the definition is searched for those.
std::optional<policy::Dependencies> dependencies_of(const json::value& list, const std::string& definition);

// A name as the REST API and the system tables give it. Absent unless it has three parts.
std::optional<policy::ObjectName> object_named(std::string_view full_name);

// Whether a body in SQL names no table, and calls only pure built-in functions.
bool reads_nothing(const std::string& definition);

}  // namespace sluice::proxy::databricks
