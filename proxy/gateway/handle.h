// A statement, as a signed text that its caller holds. It says all that a replica needs to serve it.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/access.h"
#include "proxy/submissions.h"

namespace sluice::proxy {

struct Handle {
  std::string audit_id;
  std::string statement_id;  // Empty if the warehouse cannot be asked for it.
  std::chrono::sys_seconds deadline;
  std::vector<std::string> tables;     // Those that it names.
  std::vector<std::string> reached;    // The tables and functions that it uses through views and functions.
  std::vector<std::string> functions;  // Those that it names.
  std::vector<std::string> notes;
  std::string terms;    // What `terms_under` gave when it was approved.
  CallerLimits limits;  // Its time is not signed: only the replica that started the statement watches that.
};

// A digest of all that the policy says of the statement's tables and functions. If it changes, the rows that the
// statement gives are no longer those that the principal may see.
std::string terms_under(const policy::Access& access, const Handle& handle);

std::string sign(const Handle& handle, std::string_view principal, std::string_view key);
// Absent unless the text was signed with this key for this principal.
std::optional<Handle> read_handle(std::string_view text, std::string_view principal, std::string_view key);

}  // namespace sluice::proxy
