// Sets of three-part names, written as patterns in which `*` stands for any run of characters inside one part.
#pragma once

#include <expected>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "policy/catalog.h"

namespace sluice::policy {

bool glob_matches(std::string_view pattern, std::string_view text);

// The parts of a dotted name as people type it: a part may be in backticks, and needs none for a hyphen or a star.
// They come back in lower case. The error names the cause.
std::expected<std::vector<std::string>, std::string> split_name(std::string_view text);

// The account-wide catalog, Databricks' internal one, and each catalog's information_schema.
bool is_system(std::string_view catalog, std::string_view schema);

// One form for all the spellings that a warehouse may take for the same object. Whatever restricts compares these.
ObjectName comparable(const ObjectName& name);

// Lookups stay quick with many thousands of patterns.
class NameSet {
 public:
  void add(const ObjectName& pattern);

  bool empty() const { return by_catalog_.empty() && loose_.empty(); }
  // Given a pattern, whether it contains all that the pattern matches: only a star can match a star.
  bool contains(const ObjectName& name) const;
  // Whether it can contain some name there. An absent schema means anywhere in the catalog.
  bool touches(std::string_view catalog, std::optional<std::string_view> schema) const;

 private:
  struct Names {
    std::set<std::string, std::less<>> exact;
    std::vector<std::string> patterns;
  };
  const Names* names_in(std::string_view catalog, std::string_view schema) const;

  std::map<std::string, std::map<std::string, Names, std::less<>>, std::less<>> by_catalog_;
  std::vector<ObjectName> loose_;  // Those with a star in the catalog or the schema.
};

}  // namespace sluice::policy
