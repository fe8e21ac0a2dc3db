// The one decision function. It does no I/O, so it works in steps: `resolve` reads the text, the caller fetches what
// `facts_needed` asks for until it asks for nothing, and `authorize` decides.
#pragma once

#include <expected>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/access.h"
#include "policy/catalog.h"
#include "policy/refusal.h"

namespace sluice::sql {
struct Statement;
enum class StatementKind;
}  // namespace sluice::sql

namespace sluice::policy {

// A value for a `:name` marker. Those named `_1`, `_2` and so on are also for `?` markers, in the order of the text.
struct Parameter {
  std::string name;
  std::optional<std::string> value;  // Absent means NULL.
  std::string type = "STRING";       // A Databricks type, such as "BIGINT" or "DECIMAL(10,2)".
  bool secret = false;               // Its value must not reach a record, a message or the screen.
};

struct Request {
  std::string sql;
  std::vector<Parameter> parameters;
  Namespace defaults;
  std::string mask_key;  // Keys the `hash` mask.
};

struct Decision;
class ResolvedRequest;

// All that a warehouse accepts. Only `authorize` can make one. Copies share the tree.
class ApprovedStatement {
 public:
  // Table names have three parts, in lower case; built-in functions have one, in lower case.
  const sql::Statement& tree() const { return *tree_; }
  // The tree printed as Databricks SQL. A query asks for one row more than the principal's cap.
  const std::string& sql() const { return sql_; }
  // Exactly those that the statement uses.
  const std::vector<Parameter>& parameters() const { return parameters_; }
  // Sentences for the caller, such as that a mask or a row filter applied.
  const std::vector<std::string>& notes() const { return notes_; }
  // Set if it calls current_catalog() or the like, which must give the namespace that short names were completed with.
  const std::optional<Namespace>& session_namespace() const { return session_namespace_; }

 private:
  friend Decision authorize(ResolvedRequest request, const Access& access, const CatalogFacts* facts);
  ApprovedStatement() = default;

  std::shared_ptr<const sql::Statement> tree_;
  std::string sql_;
  std::vector<Parameter> parameters_;
  std::vector<std::string> notes_;
  std::optional<Namespace> session_namespace_;
};

struct Decision {
  std::optional<sql::StatementKind> kind;  // Absent if the text did not parse.
  std::vector<std::string> tables;         // Every table named, whatever the verdict; sorted and distinct.
  std::vector<std::string> functions;      // Likewise.
  std::expected<std::vector<ApprovedStatement>, Refusal> verdict;
  const Clause* refused_by = nullptr;  // Null where no file could change the verdict. Never for the agent.
};
std::string_view name_of(sql::StatementKind kind);

struct FactsNeeded {
  std::vector<ObjectName> tables;
  std::vector<ObjectName> functions;

  bool empty() const { return tables.empty() && functions.empty(); }
};

// A request that has been parsed, with its names resolved.
class ResolvedRequest {
 public:
  struct State;
  explicit ResolvedRequest(std::unique_ptr<State> state);
  ResolvedRequest(ResolvedRequest&&) noexcept;
  ~ResolvedRequest();

  State& state() const { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

ResolvedRequest resolve(Request request, const Access& access);

// Asks for nothing if the text alone is enough to refuse, so a refusal never shows whether a hidden table exists.
FactsNeeded facts_needed(const ResolvedRequest& request, const Access& access, const CatalogFacts& known);

// Without facts it judges by the text alone, as `sluice check --offline` does; never run what it approves then.
Decision authorize(ResolvedRequest request, const Access& access, const CatalogFacts* facts);

// Reads a tool's argument as the name of a table. It does not judge it.
std::expected<ObjectName, Refusal> resolve_table_name(std::string_view text, const Namespace& defaults);
// The refusal for a table that `may_read` denies; the same whether or not the table exists.
Refusal refuse_table(const ObjectName& table);

}  // namespace sluice::policy
