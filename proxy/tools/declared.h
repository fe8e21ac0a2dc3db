// The tools that the file declares under `tools`, and its `genie` section.
#pragma once

#include <map>
#include <variant>
#include <vector>

#include "policy/setting.h"
#include "proxy/tools/parameters.h"

namespace sluice::proxy {

struct GenieSpace {
  std::string id;
};
struct CatalogFunction {
  policy::ObjectName name;
};
struct Retriever {
  policy::ObjectName index;
  std::vector<std::string> columns;
  std::uint64_t results = 10;
};
struct SavedQuery {
  std::string sql;  // One query, whose markers are exactly the parameters.
  std::vector<ToolParameter> parameters;
};

struct DeclaredTool {
  std::string description;  // Empty only for a function, which has its comment.
  std::variant<GenieSpace, CatalogFunction, Retriever, SavedQuery> source;
};

struct GenieSettings {
  std::optional<policy::Quota> questions;  // Absent: as many as Genie takes.
  std::chrono::milliseconds retention = std::chrono::days(90);
};

struct DeclaredTools {
  std::map<std::string, DeclaredTool, std::less<>> by_name;
  GenieSettings genie;
};

// Only saved queries work without a workspace. Throws ConfigError.
DeclaredTools read_declared_tools(const policy::Setting& root, bool has_workspace);

}  // namespace sluice::proxy
