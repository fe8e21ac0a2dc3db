// What the gateway needs of a workspace beside SQL. As with Warehouse, nothing here is filtered by policy, every
// method may be called from any thread, and references outlive the task that they are passed to.
#pragma once

#include "proxy/genie/reply.h"
#include "proxy/tools/parameters.h"
#include "proxy/warehouse.h"

namespace sluice::proxy {

struct FunctionSignature {
  std::string comment;
  std::vector<ToolParameter> parameters;  // In their order.
  bool returns_table = false;
};

struct SearchIndex {
  std::optional<policy::ObjectName> source;   // Absent for an index that is written directly.
  std::vector<std::string> searched_columns;  // Those whose text is embedded; empty if that is not known.
  std::vector<ResultColumn> columns;          // Known only where there is no source.
};
struct Search {
  policy::ObjectName index;
  std::vector<ResultColumn> columns;
  std::string query;
  std::uint64_t results = 0;
};

struct FolderEntry {
  std::string path;
  bool is_folder = false;
  std::uint64_t size = 0;
  std::optional<std::chrono::sys_seconds> modified;
};
struct FolderPage {
  std::vector<FolderEntry> entries;
  std::string next_page_token;
};
struct FilePart {
  std::string bytes;
  std::uint64_t file_size = 0;
};

class WorkspaceServices {
 public:
  virtual ~WorkspaceServices() = default;

  virtual Task<Outcome<std::shared_ptr<const FunctionSignature>>> signature(const policy::ObjectName& function,
                                                                            const Errand& errand) = 0;

  virtual Task<Outcome<std::shared_ptr<const SearchIndex>>> index(const policy::ObjectName& name,
                                                                  const Errand& errand) = 0;
  // The columns that were asked for, and `score`.
  virtual Task<Outcome<ResultSet>> search(const Search& search, ResultCap cap, const Errand& errand) = 0;

  // Paths are in normal form, and start with /Volumes/.
  virtual Task<Outcome<FolderPage>> folder(const std::string& path, const std::string& page_token,
                                           std::uint64_t page_size, const Errand& errand) = 0;
  virtual Task<Outcome<FilePart>> file(const std::string& path, std::uint64_t offset, std::uint64_t bytes,
                                       const Errand& errand) = 0;

  // The tables and views in a Genie space. Absent unless the credential may edit the space.
  using SpaceTables = std::optional<std::vector<policy::ObjectName>>;
  virtual Task<Outcome<SpaceTables>> space_tables(const std::string& space_id, const Errand& errand) = 0;
  // Sends the question at most once. Without a conversation, it starts one.
  virtual Task<std::expected<GenieMessage, Unasked>> ask(const GenieMessage& after, const std::string& question,
                                                         const Errand& errand) = 0;
  virtual Task<Outcome<GenieReply>> reply(const GenieMessage& message, Clock::time_point deadline,
                                          const Errand& errand) = 0;
  virtual Task<Execution> reply_rows(const GenieMessage& message, const GenieQuery& query, ResultCap cap,
                                     const Errand& errand) = 0;
};

}  // namespace sluice::proxy
