// The configuration file as a tree of settings that know their line. Each part of Sluice reads its own keys from it,
// and a key that no part asked for stops the load. Every fault is thrown as a ConfigError.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "policy/limits.h"

namespace sluice::policy {

// what() reads "sluice.yaml:12: roles.support.limits.rows: <cause>".
class ConfigError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A cheap handle; copies share one tree. Not for use from several threads.
class Setting {
 public:
  // The root of a YAML document. `file` and `if_empty` are only for messages.
  static Setting parse(std::string_view yaml, const std::string& file,
                       std::string_view if_empty = "`sluice init` writes a starter file");

  // In a mapping. A key with no value counts as absent.
  std::optional<Setting> find(std::string_view key) const;
  Setting at(std::string_view key) const;
  // All values of a mapping whose keys the user chooses.
  std::vector<Setting> entries() const;
  // The items of a list. A lone value counts as a list of one.
  std::vector<Setting> items() const;
  // Likewise for the value under a key; none if it is absent.
  std::vector<Setting> entries_of(std::string_view key) const;
  std::vector<Setting> items_of(std::string_view key) const;

  const std::string& key() const;
  int line() const;
  bool is_mapping() const;
  bool is_text() const;
  bool is_list() const;

  const std::string& text() const;
  bool flag() const;
  std::uint64_t count() const;                 // 1000, 1_000 or 1,000; above zero.
  std::uint64_t bytes() const;                 // 512, 1MB, 1 MiB
  std::chrono::milliseconds duration() const;  // 500ms, 90s, 2m, 1h, 30d
  std::optional<Quota> count_quota() const;    // 600/min, 1000000/day, 50/10m or unlimited
  std::optional<Quota> byte_quota() const;     // 200MB/day or unlimited
  // The index of the text among the choices, in any letter case.
  std::size_t one_of(const std::vector<std::string_view>& choices) const;

  [[noreturn]] void fail(std::string_view cause) const;
  // Call once on the root, when every part has read its keys.
  void reject_unknown_keys() const;

  struct Node;

 private:
  explicit Setting(std::shared_ptr<Node> node) : node_(std::move(node)) {}
  std::shared_ptr<Node> node_;
};

}  // namespace sluice::policy
