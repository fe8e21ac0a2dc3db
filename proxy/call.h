#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "policy/access.h"

namespace sluice::proxy {

struct Settings;
struct Visit;

// One request from one identified caller. It holds one version of the settings throughout, whatever reloads happen.
struct Call {
  std::shared_ptr<const Settings> settings;
  std::shared_ptr<const policy::Access> access;

  std::string identified_by;  // "local", "token", "jwt" or "certificate".
  std::string entrance;       // "cli", "stdio", "http", "rest" or "thrift".
  std::string client;         // What the client calls itself; not verified.
  std::string address;
  std::string tool;
  std::string trace_id;
  policy::Namespace defaults;  // Where the caller wants short names to point. An empty part is left to the file.

  std::stop_token stop;
  std::function<void(std::string_view message)> progress;  // May be empty.

  mutable std::shared_ptr<Visit> visit;  // The gateway's own notes, while it serves the call.
};

}  // namespace sluice::proxy
