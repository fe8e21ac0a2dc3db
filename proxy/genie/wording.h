// What goes from one turn into another: the context that Genie is given anew, and values that its SQL may carry.
#pragma once

#include <span>

#include "proxy/genie/conversation.h"

namespace sluice::proxy {

// The question, after as many of the latest turns as fit a message.
std::string with_context(std::span<const Turn* const> earlier, const std::string& question);

// Whether the query holds a string or a long number whose words are not in `known`. Genie may have copied such a value
// from rows that it saw. The SQL is as Sluice prints it.
bool adds_values(const GenieQuery& printed, std::string_view known);

}  // namespace sluice::proxy
