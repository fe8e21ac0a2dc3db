// What a Setting is a handle to.
#pragma once

#include <map>

#include "policy/setting.h"

namespace sluice::policy {

struct Setting::Node {
  enum class Kind { empty, scalar, list, mapping };

  Kind kind = Kind::empty;
  std::shared_ptr<const std::string> file;
  int line = 1;
  std::string path;
  std::string key;
  std::string text;
  std::vector<std::shared_ptr<Node>> children;
  std::map<std::string, std::shared_ptr<Node>, std::less<>> by_key;

  bool was_read = false;
  std::vector<std::string> keys_asked;

  [[noreturn]] void fail(std::string_view cause) const {
    throw ConfigError(*file + ":" + std::to_string(line) + ": " + (path.empty() ? "" : path + ": ") +
                      std::string(cause));
  }
};

}  // namespace sluice::policy
