// What one principal may do: the sum of its roles. Allows add up, any deny wins, and order never matters.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/catalog.h"
#include "policy/limits.h"

namespace sluice::policy {

struct Role;
struct Mask;
struct RowFilter;

using Attributes = std::map<std::string, std::string, std::less<>>;

enum class MaskKind { deny, redact, hash, last4, expression };
std::string_view name_of(MaskKind kind);

// Immutable, and safe to share between threads. Names that are passed in are in lower case.
class Access {
 public:
  Access(std::string principal, std::vector<std::shared_ptr<const Role>> roles, Attributes attributes);

  const std::string& principal() const { return principal_; }
  const Attributes& attributes() const { return attributes_; }
  const Limits& limits() const { return limits_; }
  std::vector<std::string> role_names() const;

  bool denies(const ObjectName& table) const;  // By a `deny`, as opposed to the lack of an `allow`.
  bool may_read(const ObjectName& table) const;
  bool may_write(const ObjectName& table) const;
  bool may_write_anything() const;
  // Whether anything in it could be read, so that it may be named in a listing.
  bool may_see_catalog(std::string_view catalog) const;
  bool may_see_schema(std::string_view catalog, std::string_view schema) const;
  bool may_read_history() const;
  bool may_call_builtin(std::string_view name) const;
  bool may_call(const ObjectName& function) const;
  bool trusts(const ObjectName& view_or_function) const;
  // One tool, not a set.
  bool may_use_tool(std::string_view tool) const;
  // The path in normal form if it lies under one of the `files` prefixes. Use that form, not the one given.
  std::optional<std::string> open_path(std::string_view path) const;
  std::vector<std::string> path_prefixes() const;  // Sorted.

  // Sorted by their text, so that the order of roles cannot show.
  std::vector<const Mask*> masks_on(const ObjectName& table) const;
  std::vector<const RowFilter*> filters_on(const ObjectName& table) const;
  bool is_protected(const ObjectName& table) const;
  // What all masks on a column come to. Descriptions leave out a column whose mask is `deny`.
  std::optional<MaskKind> mask_of(const ObjectName& table, std::string_view column) const;

 private:
  bool denies_function(const ObjectName& function) const;
  bool may_see(std::string_view catalog, std::optional<std::string_view> schema) const;

  std::string principal_;
  std::vector<std::shared_ptr<const Role>> roles_;
  Attributes attributes_;
  Limits limits_;
};

}  // namespace sluice::policy
