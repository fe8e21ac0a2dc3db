// The gateway's way to a workspace's services. Each function is limited, judged, recorded and capped as a statement is,
// and all but `describe_functions` are for use inside Gateway::serve. A `std::string` result is a JSON object.
#pragma once

#include <map>

#include "proxy/gateway.h"
#include "proxy/tools/declared.h"
#include "proxy/tools/services.h"

namespace sluice::proxy {

using Signature = std::shared_ptr<const FunctionSignature>;
Task<Outcome<Signature>> describe_function(Gateway& gateway, const Call& call, policy::ObjectName name);
// For a listing of tools, as one call of its own. Those that cannot be described now are left out.
Task<std::map<policy::ObjectName, Signature>> describe_functions(Gateway& gateway, Call call,
                                                                 std::vector<policy::ObjectName> names);

Task<Outcome<ResultSet>> search_index(Gateway& gateway, const Call& call, const Retriever& retriever, std::string query,
                                      std::uint64_t results);

// The rules of a search that need no warehouse: on the index's name, and on `table`, its source or else itself.
std::optional<policy::Refusal> judge_index_name(const policy::Access& access, const Retriever& retriever);
std::optional<policy::Refusal> judge_index(const policy::Access& access, const Retriever& retriever,
                                           const policy::ObjectName& table,
                                           const std::vector<std::string>& searched_columns);

// In normal form, if it is open and lies in a volume. Databricks takes dbfs:/Volumes for /Volumes.
std::optional<std::string> open_volume_path(const policy::Access& access, std::string_view given);
// Whether such a path goes as deep as a volume.
bool names_volume(std::string_view path);
Task<Outcome<std::string>> list_volume(Gateway& gateway, const Call& call, std::string path, std::string page_token);
Task<Outcome<std::string>> read_volume(Gateway& gateway, const Call& call, std::string path, std::uint64_t offset);

// `space` is the name of a declared Genie tool. It may be empty where a conversation is named, or only one is open.
Task<Outcome<std::string>> open_conversation(Gateway& gateway, const Call& call, std::string space);
// Given a space and no conversation's id, it opens one.
Task<Outcome<std::string>> ask_genie(Gateway& gateway, const Call& call, std::string space, std::string conversation_id,
                                     std::string question);
Task<Outcome<std::string>> list_conversations(Gateway& gateway, const Call& call, std::string search,
                                              std::size_t budget);
Task<Outcome<std::string>> conversation_history(Gateway& gateway, const Call& call, std::string conversation_id,
                                                std::size_t budget);

// For `sluice doctor`, inside `inspect`: whether a tool's source can be reached, without a search or a question.
Task<Outcome<>> check_search(Gateway& gateway, const Call& call, const Retriever& retriever);
Task<Outcome<>> check_volume(Gateway& gateway, const Call& call, std::string path);
// Unfiltered, and so never for an agent.
Task<Outcome<WorkspaceServices::SpaceTables>> check_space(Gateway& gateway, const Call& call, const GenieSpace& space);

}  // namespace sluice::proxy
