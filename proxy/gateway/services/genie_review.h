// Genie runs its SQL itself, so the policy can only judge it afterwards: when it answers, and whenever that answer is
// shown again or built on.
#pragma once

#include "proxy/gateway/services/look.h"
#include "proxy/genie/conversation.h"

namespace sluice::proxy {

struct Review {
  // `whole`, `rerun` or `withheld`: what may be released of the reply.
  TurnState allows = TurnState::whole;
  policy::Rule rule = policy::Rule::table;  // That withholds it.
  std::optional<GenieQuery> query;          // The last, as it may be shown.
  std::vector<GenieQuery> printed;          // All of them, without comments.
  std::string terms;                        // For Turn::terms.
  std::vector<std::string> tables;
};

// A conversation's turns under today's policy.
struct Past {
  std::vector<Turn> turns;
  std::vector<Review> reviews;  // One for each turn.
  // The last turn that would not be released today as it was then; 0 if there is none.
  std::uint64_t last_spoiled = 0;

  // Whether Genie may have answered this turn, one that follows `last_spoiled`, with a spoiled one in mind.
  bool taints(const Turn& turn) const { return turn.knows_from <= last_spoiled; }
};

enum class Recording { none, each_query };

// Genie's own words in a reply or a turn.
std::string prose_of(const auto& said) {
  std::string prose = said.text;
  for (const std::string& suggestion : said.suggestions) prose += '\n' + suggestion;
  return prose;
}

// Fails only where no verdict could be reached.
Task<Outcome<Review>> review_turn(Look& look, const Turn& turn, std::string prose, bool is_tainted,
                                  Recording recording);
Task<Outcome<Past>> review_past(Look& look, std::vector<Turn> turns);

}  // namespace sluice::proxy
