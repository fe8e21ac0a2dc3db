// What a driver's session can change. It stays inside Sluice: the warehouse never sees a USE or a SET.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <variant>

#include "policy/catalog.h"

namespace sluice::proxy::compat {

struct SessionState {
  policy::Namespace defaults;
  std::chrono::milliseconds time_limit = std::chrono::milliseconds::max();
};

// False for a setting that could change how SQL is read or what it gives, and for one that is not known.
bool apply_setting(SessionState& state, std::string_view name, std::string_view value);

struct UseStatement {
  std::string catalog;  // Either may be empty. Both are in lower case.
  std::string schema;
};
struct SetStatement {
  std::string name;
  std::string value;
};
// Anything else is for the gateway to judge, a USE or SET that cannot be read here included.
std::variant<std::monostate, UseStatement, SetStatement> read_session_statement(std::string_view sql);

}  // namespace sluice::proxy::compat
