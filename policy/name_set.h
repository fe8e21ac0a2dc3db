// Sets of three-part names, written as patterns in which `*` stands for any run of characters inside one part.
#pragma once

#include <expected>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "policy/catalog.h"
#include "policy/clause.h"

namespace sluice::policy {

bool glob_matches(std::string_view pattern, std::string_view text);

// The parts of a dotted name as people type it: a part may be in backticks, and needs none for a hyphen or a star.
// They come back in lower case. The error names the cause.
std::expected<std::vector<std::string>, std::string> split_name(std::string_view text);

// The account-wide catalog, Databricks' internal one, and each catalog's information_schema.
bool is_system(std::string_view catalog, std::string_view schema);

// One form for all the spellings that a warehouse may take for the same object. Whatever restricts compares these.
ObjectName comparable(const ObjectName& name);

// Values under patterns for one part of a name. A lookup tries only the patterns that start and end as the text does.
template <typename T>
class GlobMap {
 public:
  T& operator[](const std::string& pattern) {
    const std::size_t first = pattern.find('*');
    if (first == std::string::npos) return exact_[pattern];
    const std::size_t tail = pattern.size() - pattern.rfind('*') - 1;
    end_sizes_.emplace(first, tail);
    return starred_[ends_of(pattern, first, tail)][pattern];
  }
  bool empty() const { return exact_.empty() && starred_.empty(); }

  // The first clause that `look` finds in a value whose pattern matches. The exact name comes first.
  template <typename Look>
  const Clause* find(std::string_view text, Look look) const {
    const auto exact = exact_.find(text);
    if (const Clause* found = exact != exact_.end() ? look(exact->second) : nullptr) return found;
    for (const auto& [head, tail] : end_sizes_ | std::views::reverse) {
      const auto alike = head + tail <= text.size() ? starred_.find(ends_of(text, head, tail)) : starred_.end();
      if (alike == starred_.end()) continue;
      for (const auto& [pattern, value] : alike->second) {
        if (const Clause* found = glob_matches(pattern, text) ? look(value) : nullptr) return found;
      }
    }
    return nullptr;
  }

 private:
  static std::string ends_of(std::string_view text, std::size_t head, std::size_t tail) {
    return std::string(text.substr(0, head)).append("*").append(text.substr(text.size() - tail));
  }

  std::map<std::string, T, std::less<>> exact_;
  std::map<std::string, std::map<std::string, T>> starred_;
  std::set<std::pair<std::size_t, std::size_t>> end_sizes_;
};

// Each pattern remembers the clause that it came from. Lookups stay quick with many thousands of patterns.
class NameSet {
 public:
  void add(const ObjectName& pattern, const Clause* clause);

  bool empty() const { return catalogs_.empty(); }
  // Null if it lacks the name. Given a pattern, it must hold all that the pattern matches: only a star matches a star.
  const Clause* find(const ObjectName& name) const;
  // Null unless it can hold some name there. An absent schema means anywhere in the catalog.
  const Clause* find_within(std::string_view catalog, std::optional<std::string_view> schema) const;

 private:
  template <typename T>
  struct Level {
    const Clause* first = nullptr;
    GlobMap<T> below;
  };
  using Schema = Level<const Clause*>;
  using Catalog = Level<Schema>;

  GlobMap<Catalog> catalogs_;
};

}  // namespace sluice::policy
