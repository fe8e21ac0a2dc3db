// A conversation as Sluice remembers it. Behind one of these may stand several of Genie's own, one after another.
#pragma once

#include "proxy/genie/reply.h"

namespace sluice::proxy {

struct Conversation {
  std::string id;
  std::string principal;
  std::string space_id;
  std::chrono::sys_seconds created_at, used_at;

  // In a listing.
  std::string first_question;
  std::uint64_t turns = 0;
};

// Stored by number.
enum class TurnState {
  asking = 0,    // The question is on its way, and holds its place against other calls.
  running = 1,   // Genie has it.
  whole = 2,     // Genie's own text and rows were released. Only after this is Genie's conversation continued.
  rerun = 3,     // Sluice ran the SQL under the policy, and dropped all else.
  withheld = 4,  // Nothing of the reply is kept,
  failed = 5,    // nor here.
};

struct Turn {
  std::uint64_t number = 0;  // From 1.
  std::chrono::sys_seconds asked_at;
  std::string question;
  TurnState state = TurnState::asking;
  GenieMessage message;
  std::uint64_t knows_from = 0;  // The earliest turn whose answer could have shaped this one.

  std::string audit_id;  // Of the call that asked.
  std::string text;
  std::vector<std::string> suggestions;
  std::vector<GenieQuery> queries;  // While it runs, those seen so far.
  std::string terms;                // A digest of the masks and filters under which its rows were drawn.
  std::string handle;               // Of Sluice's own run of the SQL, while that is pending.

  bool is_pending() const { return state <= TurnState::running; }
  bool is_answered() const { return state == TurnState::whole || state == TurnState::rerun; }
};

}  // namespace sluice::proxy
