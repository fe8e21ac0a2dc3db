// The roles and principals of a configuration file.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "policy/access.h"
#include "policy/setting.h"

namespace sluice::policy {

// Immutable, and safe to share between threads.
class Policy {
 public:
  // Reads `version`, `roles`, `default_principal`, and each principal's `roles` and `attributes`. Throws ConfigError.
  static Policy read(const Setting& root);

  // Null if the file has no such principal.
  std::shared_ptr<const Access> find(std::string_view principal) const;
  // The one that the file names as the default, or the only one; otherwise null.
  std::shared_ptr<const Access> default_principal() const { return default_; }
  std::vector<std::string> principals() const;

  using Roles = std::map<std::string, std::shared_ptr<const Role>, std::less<>>;  // By name in lower case.
  const Roles& roles() const { return roles_; }
  bool has_role(std::string_view role) const;
  // For a caller whose roles come from an identity provider. A role that the file lacks grants nothing.
  std::shared_ptr<const Access> access_for(std::string principal, std::span<const std::string> roles,
                                           Attributes attributes, std::vector<std::string> groups = {}) const;

 private:
  Roles roles_;
  std::map<std::string, std::shared_ptr<const Access>, std::less<>> principals_;
  std::shared_ptr<const Access> default_;
};

}  // namespace sluice::policy
