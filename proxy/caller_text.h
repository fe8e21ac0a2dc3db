// What a caller says of itself goes into records and messages, so it is bounded first.
#pragma once

#include <string>
#include <string_view>

namespace sluice::proxy {

// The first 200 bytes at most, as valid UTF-8.
std::string clip(std::string_view text);

// The trace id of a W3C `traceparent`; empty if it is malformed.
std::string trace_id_of(std::string_view traceparent);

}  // namespace sluice::proxy
