#pragma once

#include "proxy/databricks/api.h"
#include "proxy/warehouse.h"

namespace sluice::proxy::databricks {

// From system.access.table_lineage and the Jobs API. What cannot be had is explained in the note.
Task<Outcome<Lineage>> read_lineage(Api& api, const policy::ObjectName& table, const Errand& errand);

}  // namespace sluice::proxy::databricks
