// The words of a conversation: the context that Genie is given anew, and the values and names that it may let slip.
#pragma once

#include <span>

#include "proxy/genie/conversation.h"

namespace sluice::proxy {

// The question, after as many of the latest turns as fit a message.
std::string with_context(std::span<const Turn* const> earlier, const std::string& question);

// Whether the query holds a string, a name or a long number whose words are not in `known`. Genie may have copied such
// a value from rows that it saw. The SQL is as Sluice prints it.
bool adds_values(const GenieQuery& printed, std::string_view known);

struct MentionedName {
  policy::ObjectName name;
  bool is_code = false;  // It stands in backticks.
};
// All in a Markdown text that reads like catalog.schema.name, but for paths and addresses.
std::vector<MentionedName> full_names_in(std::string_view text);

}  // namespace sluice::proxy
