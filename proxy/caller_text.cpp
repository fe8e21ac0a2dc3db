#include "proxy/caller_text.h"

#include "grammar/text.h"

namespace sluice::proxy {

std::string clip(std::string_view text) {
  text = text.substr(0, 200);
  return std::string(text.substr(0, sql::first_invalid_utf8(text).value_or(text.size())));
}

std::string trace_id_of(std::string_view traceparent) {
  if (traceparent.size() < 55 || traceparent[2] != '-' || traceparent[35] != '-') return {};
  const std::string_view id = traceparent.substr(3, 32);
  return id.find_first_not_of("0123456789abcdef") == std::string_view::npos ? std::string(id) : std::string();
}

}  // namespace sluice::proxy
