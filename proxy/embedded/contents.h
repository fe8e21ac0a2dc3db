// What an embedded warehouse holds. It does not change once the warehouse is open.
#pragma once

#include "proxy/embedded/translate/translate.h"

namespace sluice::proxy::embedded {

// A step of a job that fills one table from others.
struct Flow {
  std::vector<policy::ObjectName> inputs;
  policy::ObjectName output;
  std::string notebook_id, notebook_path, notebook_source, job_id, job_name, task;
};

struct Contents {
  policy::Namespace default_namespace;
  StoredTables tables;
  std::map<std::string, std::string> comments;  // Of "catalog" and "catalog.schema".
  std::vector<Flow> flows;
  std::vector<std::string> files;  // All that DuckDB may read.
};

}  // namespace sluice::proxy::embedded
