#pragma once

#include "proxy/review/past_step.h"

namespace sluice::proxy {
struct DeclaredTool;
struct DeclaredTools;
}  // namespace sluice::proxy

namespace sluice::proxy::review {

// What a saved query runs, or a call of a function without its arguments. Absent for the other kinds.
std::optional<std::string> sql_of(const DeclaredTool& tool);

// Makes the step what it would be with these declarations: a tool's SQL, function and space come from the file, and
// searches and volumes have rules of their own. False if the record says too little for that.
bool fit_to_tools(const DeclaredTools& tools, PastStep& past);

// For a step that did not fit: a refusal is sure, and nothing else is.
void doubt_unfitted(Trial& trial);

}  // namespace sluice::proxy::review
