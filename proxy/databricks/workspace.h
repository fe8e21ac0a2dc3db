// Notebooks and jobs.
#pragma once

#include "proxy/databricks/api.h"
#include "proxy/warehouse.h"

namespace sluice::proxy::databricks {

// Fills in job names, tasks and notebook paths until the deadline. False if a look-up failed or there was no time.
// No API gives the path for a notebook's id, so the path is found only if one of these jobs runs that notebook.
Task<bool> name_entities(Api& api, std::vector<LineageEntity>& entities, const Persistence& persistence);

// A source that is longer than `max_bytes` is cut, and its last line says so.
Task<Outcome<std::string>> read_notebook(Api& api, const std::string& path, std::uint64_t max_bytes,
                                         const Errand& errand);

}  // namespace sluice::proxy::databricks
