// From a question that Genie has taken to the answer that may leave.
#pragma once

#include "proxy/gateway/services/genie_look.h"
#include "proxy/genie/answer.h"

namespace sluice::proxy {

// Clients commonly give up on a call after a minute.
Clock::time_point hand_back_time(const Call& call);

// Waits for the turn's reply, judges it and stores what may be kept. The turn stays pending if it is time to hand
// back, which gives an answer that is "running", or after a fault that may pass.
Task<Outcome<GenieAnswer>> settle(GenieLook& look, Turn& turn, bool is_tainted, ResultCap cap);

// Genie goes on with a question that nobody waits for. This records the reviews of a few such questions in the
// principal's other conversations, and leaves their answers to be collected.
Task<> review_abandoned(GenieLook& look);

// Ends the turn, and keeps nothing of its reply.
Task<> abandon(GenieLook& look, Turn& turn, TurnState state);

// Whether `settle` failed because Genie no longer knows the question.
bool is_forgotten(const Failure& failure);

}  // namespace sluice::proxy
