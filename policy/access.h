// What one principal may do: the sum of its roles. Allows add up, any deny wins, and order never matters.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/catalog.h"
#include "policy/clause.h"
#include "policy/limits.h"

namespace sluice::policy {

struct Role;
struct Mask;
struct RowFilter;

using Attributes = std::map<std::string, std::string, std::less<>>;

enum class MaskKind { deny, redact, hash, last4, expression };
std::string_view name_of(MaskKind kind);

// Where a principal's roles come from.
struct Origin {
  int line = 0;                     // Of its `roles` in the file,
  std::vector<std::string> groups;  // or the values of an identity provider's claim that gave them.
};

// Immutable, and safe to share between threads. Names that are passed in are in lower case.
class Access {
 public:
  using Roles = std::vector<std::shared_ptr<const Role>>;

  Access(std::string principal, Roles roles, Attributes attributes, Origin origin = {});
  // A copy, for one thread, that adds to `reliances` each right that it grants and each mask or filter that it gives.
  Access noting(std::vector<Reliance>& reliances) const;

  const std::string& principal() const { return principal_; }
  const Attributes& attributes() const { return attributes_; }
  const Roles& roles() const { return roles_; }
  std::vector<std::string> role_names() const;
  const std::vector<std::string>& groups() const { return groups_; }
  const Limits& limits() const { return limits_; }
  // The clause that sets a limit such as "limits.rows"; null where the default holds.
  const Clause* limit_clause(std::string_view key) const;

  Ruling on_reading(const ObjectName& table) const;
  Ruling on_writing(const ObjectName& table) const;
  // Whether anything in it could be read, so that it may be named in a listing.
  Ruling on_seeing(std::string_view catalog, std::optional<std::string_view> schema) const;
  Ruling on_history() const;
  Ruling on_calling_builtin(std::string_view name) const;
  Ruling on_calling(const ObjectName& function) const;
  Ruling on_trusting(const ObjectName& view_or_function) const;
  Ruling on_using(std::string_view tool) const;  // One tool, not a set.
  Ruling on_opening(std::string_view path) const;

  bool may_read(const ObjectName& table) const { return on_reading(table).allows; }
  bool may_write(const ObjectName& table) const { return on_writing(table).allows; }
  bool may_see_catalog(std::string_view catalog) const { return on_seeing(catalog, std::nullopt).allows; }
  bool may_see_schema(std::string_view catalog, std::string_view name) const { return on_seeing(catalog, name).allows; }
  bool may_read_history() const { return on_history().allows; }
  bool may_call_builtin(std::string_view name) const { return on_calling_builtin(name).allows; }
  bool may_call(const ObjectName& function) const { return on_calling(function).allows; }
  bool trusts(const ObjectName& view_or_function) const { return on_trusting(view_or_function).allows; }
  bool may_use_tool(std::string_view tool) const { return on_using(tool).allows; }

  bool denies(const ObjectName& table) const;  // By a `deny`, as opposed to the lack of an `allow`.
  bool may_write_anything() const;
  // The path in normal form if it lies under one of the `files` prefixes. Use that form, not the one given.
  std::optional<std::string> open_path(std::string_view path) const;
  std::vector<std::string> path_prefixes() const;  // Sorted.

  // Sorted by their text, so that the order of roles cannot show.
  std::vector<const Mask*> masks_on(const ObjectName& table) const;
  std::vector<const RowFilter*> filters_on(const ObjectName& table) const;
  const Clause* protection_of(const ObjectName& table) const;  // One of its masks and filters, or null.
  bool is_protected(const ObjectName& table) const { return protection_of(table) != nullptr; }
  // What all masks on a column come to. Descriptions leave out a column whose mask is `deny`.
  std::optional<MaskKind> mask_of(const ObjectName& table, std::string_view column) const;

 private:
  Ruling granted_by(const Clause* clause, Reliance::Kind kind, const ObjectName& object) const;

  std::string principal_;
  Roles roles_;
  Attributes attributes_;
  std::vector<std::string> groups_;
  std::shared_ptr<const Clause> roles_clause_;
  Limits limits_;
  std::vector<const Clause*> limit_clauses_;
  std::vector<Reliance>* reliances_ = nullptr;
};

}  // namespace sluice::policy
