// A look at one conversation, or at the list of them.
#pragma once

#include "proxy/gateway/services/genie_review.h"
#include "proxy/genie/store.h"
#include "proxy/tools/declared.h"

namespace sluice::proxy {

class GenieLook : public Look {
 public:
  GenieLook(Gateway& gateway, const Call& call);

  // From the id of each space that the principal may ask, to the name of its tool.
  std::map<std::string, std::string> open_spaces() const;

  // Each of these calls `begin`. `space` names a tool; it may be empty for `resume`, or if only one is open.
  Task<Outcome<ResultCap>> start(std::string space);
  Task<Outcome<ResultCap>> resume(std::string space, std::string id);

  Task<Outcome<Past>> recall();

  const GenieSettings& settings = call.settings->tools->genie;
  const ConversationStore store{state_folder(*call.settings), settings.retention};
  Conversation conversation;
  std::set<std::string> tables;  // That what leaves was drawn from.

 private:
  Outcome<std::string> space_id_of(const std::string& space) const;
};

std::chrono::sys_seconds wall_seconds();

}  // namespace sluice::proxy
