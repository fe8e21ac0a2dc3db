// Which line of the file decided. This is for the file's owners: none of it may reach an agent.
#pragma once

#include <string>
#include <string_view>

#include "policy/catalog.h"

namespace sluice::policy {

// One rule as the file states it. It lives as long as its role does.
struct Clause {
  int line = 0;             // Zero for the roles that an identity provider gave.
  std::string role;         // Empty for a principal's `roles`, which decides all that none of them allows.
  std::string_view key;     // Such as "tables.allow".
  std::string text;         // The value, as written.
  std::string target;       // The table of a row filter, or table.column of a mask.
  bool is_default = false;  // The role does not say, and `line` is the role's own.
};

// The answer to one question, and the clause that gave it. The clause is null where no file could change the answer.
struct Ruling {
  bool allows = false;
  const Clause* clause = nullptr;

  explicit operator bool() const { return allows; }
};

// A right that a decision made use of, or a mask or row filter that it met.
struct Reliance {
  enum class Kind { read, write, see, call, trust, history, path, tool, protection };

  Kind kind = Kind::read;
  ObjectName object;  // A path or a tool has only a `name`. What is seen has none, and perhaps no `schema`.
  const Clause* clause = nullptr;

  auto operator<=>(const Reliance&) const = default;
};

}  // namespace sluice::policy
