// A workspace's services under one credential. Each has a file of its own: genie.cpp, search.cpp and volumes.cpp.
#pragma once

#include "proxy/databricks/unity_catalog.h"
#include "proxy/tools/services.h"

namespace sluice::proxy::databricks {

class Services final : public WorkspaceServices {
 public:
  Services(Api& api, UnityCatalog& catalog) : api_(api), catalog_(catalog) {}

  Task<Outcome<std::shared_ptr<const FunctionSignature>>> signature(const policy::ObjectName& function,
                                                                    const Errand& errand) override {
    return catalog_.signature(function, errand);
  }

  Task<Outcome<std::shared_ptr<const SearchIndex>>> index(const policy::ObjectName& name,
                                                          const Errand& errand) override;
  Task<Outcome<ResultSet>> search(const Search& search, ResultCap cap, const Errand& errand) override;

  Task<Outcome<FolderPage>> folder(const std::string& path, const std::string& page_token, std::uint64_t page_size,
                                   const Errand& errand) override;
  Task<Outcome<FilePart>> file(const std::string& path, std::uint64_t offset, std::uint64_t bytes,
                               const Errand& errand) override;

  Task<Outcome<SpaceTables>> space_tables(const std::string& space_id, const Errand& errand) override;
  Task<std::expected<GenieMessage, Unasked>> ask(const GenieMessage& after, const std::string& question,
                                                 const Errand& errand) override;
  Task<Outcome<GenieReply>> reply(const GenieMessage& message, Clock::time_point deadline,
                                  const Errand& errand) override;
  Task<Execution> reply_rows(const GenieMessage& message, const GenieQuery& query, ResultCap cap,
                             const Errand& errand) override;

 private:
  Api& api_;
  UnityCatalog& catalog_;
  Cache<SearchIndex> indexes_;
};

}  // namespace sluice::proxy::databricks
