#include "proxy/gateway/services/genie_look.h"

#include <boost/algorithm/string/trim.hpp>
#include <ranges>

#include "grammar/text.h"
#include "proxy/crypto.h"
#include "proxy/tools/gated.h"

namespace sluice::proxy {
namespace {

const GenieSpace* open_space(const Call& call, const std::string& name, const DeclaredTool& tool) {
  return call.access->may_use_tool(name) ? std::get_if<GenieSpace>(&tool.source) : nullptr;
}

}  // namespace

GenieLook::GenieLook(Gateway& gateway, const Call& call)
    : Look(gateway, call, [this](Record& record) {
        record.text("genie_space", conversation.space_id).text("conversation", conversation.id);
        record.list("tables", std::ranges::to<std::vector>(tables));
      }) {}

std::map<std::string, std::string> GenieLook::open_spaces() const {
  std::map<std::string, std::string> spaces;
  for (const auto& [name, tool] : call.settings->tools->by_name) {
    if (const GenieSpace* space = open_space(call, name, tool)) spaces.emplace(space->id, name);
  }
  return spaces;
}

Outcome<std::string> GenieLook::space_id_of(const std::string& space) const {
  const auto spaces = open_spaces();
  if (space.empty() && spaces.size() == 1) return spaces.begin()->first;
  if (spaces.contains(space)) return space;
  std::string names;
  for (const auto& [name, tool] : call.settings->tools->by_name) {
    const GenieSpace* open = open_space(call, name, tool);
    if (open == nullptr) continue;
    if (sql::lower_case(name) == sql::lower_case(space)) return open->id;
    names += (names.empty() ? "" : ", ") + name;
  }
  if (names.empty()) return std::unexpected(policy::Refusal{policy::Rule::tool, "No Genie space is open to you."});
  return std::unexpected(policy::Refusal{
      policy::Rule::tool, space.empty() ? "Several Genie spaces are open to you." : "You have no such Genie space.",
      "Give one of these as `space`: " + names + "."});
}

Task<Outcome<ResultCap>> GenieLook::start(std::string space) {
  const Outcome<std::string> space_id = space_id_of(space);
  if (space_id) conversation = {"c" + random_hex(10), call.access->principal(), *space_id, wall_seconds()};
  const auto cap = co_await begin(failure_of(space_id));
  if (cap) co_await store.add(conversation);
  co_return cap;
}

Task<Outcome<ResultCap>> GenieLook::resume(std::string space, std::string id) {
  boost::trim(id);
  const auto found = co_await wait_for(call, store.find(call.access->principal(), id));
  const auto spaces = open_spaces();
  std::optional<Failure> failure;
  if (found && spaces.contains(found->space_id)) {
    conversation = *found;
    if (!space.empty() && space_id_of(space).value_or("") != found->space_id) {
      failure = Fault{FaultKind::not_found, "This conversation is with " + spaces.at(found->space_id) +
                                                ". Ask that tool, or leave out conversation_id to start a new one."};
    }
  } else {
    // Another principal's conversation looks the same.
    failure = Fault{FaultKind::not_found, "You have no conversation with this id. Start a new one."};
  }
  co_return co_await begin(failure ? &*failure : nullptr);
}

Task<Outcome<Past>> GenieLook::recall() {
  std::vector<Turn> turns = co_await wait_for(call, store.turns(conversation));
  co_return co_await review_past(*this, std::move(turns));
}

Task<Outcome<WorkspaceServices::SpaceTables>> check_space(Gateway& gateway, const Call& call, const GenieSpace& space) {
  visit_of(call).lookups.insert("genie_space " + space.id);
  const Errand errand = errand_for(call);
  co_return co_await gateway.parts().warehouse.services(errand)->space_tables(space.id, errand);
}

std::chrono::sys_seconds wall_seconds() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

}  // namespace sluice::proxy
