// What an embedded warehouse holds when it opens.
#pragma once

#include "proxy/embedded/engine/database.h"
#include "proxy/embedded/tables.h"

namespace sluice::proxy::embedded {

// A step of a job that fills one table from others.
struct Flow {
  std::vector<policy::ObjectName> inputs;
  policy::ObjectName output;
  std::string notebook_id, notebook_path, notebook_source, job_id, job_name, task;
};

struct Contents {
  policy::Namespace default_namespace;
  std::map<policy::ObjectName, StoredTable> tables;
  std::map<std::string, std::string> comments;  // Of "catalog" and "catalog.schema".
  std::vector<Flow> flows;
  std::vector<std::string> files;  // All that DuckDB may read.
  std::uintmax_t file_bytes = 0;
};

}  // namespace sluice::proxy::embedded
