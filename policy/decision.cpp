#include "policy/decision.h"

#include <algorithm>
#include <set>

#include "grammar/parse.h"
#include "grammar/print.h"
#include "policy/columns.h"
#include "policy/judge.h"
#include "policy/name_set.h"
#include "policy/names.h"
#include "policy/protect.h"
#include "policy/row_cap.h"
#include "policy/views.h"

namespace sluice::policy {

struct ResolvedRequest::State {
  struct Part {
    std::shared_ptr<sql::Statement> statement;
    Reach reach;
  };

  Request request;
  std::vector<Part> parts;
  Finding finding;  // By the text alone.
  Decision decision;
};

ResolvedRequest::ResolvedRequest(std::unique_ptr<State> state) : state_(std::move(state)) {}
ResolvedRequest::ResolvedRequest(ResolvedRequest&&) noexcept = default;
ResolvedRequest::~ResolvedRequest() = default;

namespace {

using Part = ResolvedRequest::State::Part;

Violation violation_of(sql::ParseError error) {
  const Rule rule = error.kind == sql::ParseErrorKind::syntax      ? Rule::parse
                    : error.kind == sql::ParseErrorKind::too_large ? Rule::too_large
                                                                   : Rule::dynamic_sql;
  return {rule, error.at, std::move(error.message), std::move(error.hint)};
}

template <typename T>
void sort_distinct(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

template <typename Use>
void list_names(const std::vector<Use>& uses, std::vector<std::string>& names) {
  names.reserve(names.size() + uses.size());
  for (const Use& use : uses) {
    // An empty part stands for a name that is not a constant.
    std::string name = listed_name(use);
    if (!name.empty() && !name.ends_with(".``")) names.push_back(std::move(name));
  }
}

// The warehouse reads a parameter's type as SQL, so it is parsed and printed like the rest.
Finding check_parameters(std::vector<Parameter>& parameters) {
  std::set<std::string_view> names;
  for (Parameter& parameter : parameters) {
    const auto type = sql::parse_type(parameter.type);
    if (!type) return Violation{Rule::parse, {}, "The parameter :" + shown(parameter.name) + " has no valid type."};
    if (!names.insert(parameter.name).second)
      return Violation{Rule::parse, {}, "The parameter :" + shown(parameter.name) + " is given twice."};
    parameter.type = sql::print(*type);
  }
  return {};
}

// A rewrite may move or copy a marker and add named ones, so `?` cannot keep its meaning without a name.
void name_positional_markers(ResolvedRequest::State& state) {
  if (!std::ranges::contains(state.request.parameters, std::string_view("_1"), &Parameter::name)) return;
  std::vector<ParameterUse> uses;
  for (const Part& part : state.parts) std::ranges::copy(part.reach.parameters, std::back_inserter(uses));
  if (!std::ranges::all_of(uses, [](const ParameterUse& use) { return use.marker->name.empty(); })) return;
  std::ranges::sort(uses, {}, [](const ParameterUse& use) { return use.at.offset; });
  for (std::size_t index = 0, number = 0; index < uses.size(); ++index) {
    if (index == 0 || uses[index].at.offset != uses[index - 1].at.offset) ++number;
    uses[index].marker->name = '_' + std::to_string(number);
  }
}

Finding judge_request(ResolvedRequest::State& state, std::optional<sql::Position> dynamic_name, const Access& access) {
  if (const std::uint64_t most = access.limits().statements; state.parts.size() > most) {
    return Violation{Rule::single_statement, state.parts[most].statement->at,
                     most == 1 ? "A request may hold only one statement."
                               : "A request may hold at most " + std::to_string(most) + " statements.",
                     "Send them separately.", access.limit_clause("limits.statements")};
  }
  // A statement that is only recognised is refused whatever it names.
  if (dynamic_name && !std::holds_alternative<sql::OtherStatement>(state.parts.back().statement->node)) {
    return Violation{Rule::dynamic_sql, *dynamic_name, "A name that is worked out at run time cannot be checked.",
                     "Write the name itself, or give IDENTIFIER a plain string."};
  }
  for (auto& [statement, reach] : state.parts) {
    if (auto finding = judge_text(*statement, reach, access)) return finding;
  }
  return check_parameters(state.request.parameters);
}

Finding judge_with_facts(const Part& part, const Access& access, const CatalogFacts& facts, FactsNeeded& needed) {
  const auto& node = part.statement->node;
  const bool shows_bodies =
      std::holds_alternative<sql::Explain>(node) || std::holds_alternative<sql::DescribeFunction>(node);
  for (const TableUse& table : part.reach.tables) {
    const bool needs_columns = table.source != nullptr && access.is_protected(table.object);
    if (needs_columns && !facts.tables.contains(table.object)) needed.tables.push_back(table.object);
  }
  return judge_views(part.reach, access, !shows_bodies, facts, needed);
}

Finding judge_columns_and_views(const Part& part, const Access& access, const CatalogFacts* facts) {
  if (facts != nullptr) {
    FactsNeeded needed;
    if (auto finding = judge_with_facts(part, access, *facts, needed)) return finding;
    if (!needed.empty()) return Violation{Rule::table, {}, "Not enough is known of the tables to judge the statement."};
  }
  if (auto finding = judge_denied_columns(part.reach, access, facts)) return finding;
  if (auto finding = judge_bare_user(part.reach, access, facts)) return finding;
  return judge_metadata_columns(part.reach, access, facts);
}

std::vector<Parameter> parameters_used(const Reach& reach, const std::vector<Parameter>& given) {
  std::set<std::string_view> names;
  for (const ParameterUse& use : reach.parameters) names.insert(use.marker->name);
  std::vector<Parameter> used;
  std::ranges::copy_if(given, std::back_inserter(used),
                       [&](const Parameter& parameter) { return names.contains(parameter.name); });
  return used;
}

bool asks_for_namespace(const FunctionUse& function) {
  return function.builtin == "current_catalog" || function.builtin == "current_schema" ||
         function.builtin == "current_database";
}

Refusal refusal_of(Violation violation, std::optional<sql::Location> location) {
  return {violation.rule, std::move(violation.message), std::move(violation.hint), location};
}

}  // namespace

std::string_view name_of(sql::StatementKind kind) {
  return kind == sql::StatementKind::query ? "query" : kind == sql::StatementKind::metadata ? "metadata" : "other";
}

ResolvedRequest resolve(Request request, const Access& access) {
  auto state = std::make_unique<ResolvedRequest::State>(std::move(request));
  auto script = sql::parse(state->request.sql);
  if (!script) {
    state->finding = violation_of(std::move(script.error()));
    return ResolvedRequest(std::move(state));
  }
  Decision& decision = state->decision;
  for (sql::Statement& parsed : script->statements) {
    auto statement = std::make_shared<sql::Statement>(std::move(parsed));
    Reach reach = reach_of(*statement);
    resolve_names(*statement, reach, state->request.defaults);
    // Of several statements, the one that is least like a query gives the kind.
    decision.kind = std::max(decision.kind.value_or(sql::StatementKind::query), sql::kind_of(*statement));
    list_names(reach.tables, decision.tables);
    list_names(reach.functions, decision.functions);
    state->parts.push_back({std::move(statement), std::move(reach)});
  }
  sort_distinct(decision.tables);
  sort_distinct(decision.functions);
  name_positional_markers(*state);
  state->finding = judge_request(*state, script->dynamic_name, access);
  return ResolvedRequest(std::move(state));
}

FactsNeeded facts_needed(const ResolvedRequest& request, const Access& access, const CatalogFacts& known) {
  FactsNeeded needed;
  if (request.state().finding) return needed;
  for (const Part& part : request.state().parts) judge_with_facts(part, access, known, needed);
  sort_distinct(needed.tables);
  sort_distinct(needed.functions);
  return needed;
}

Decision authorize(ResolvedRequest request, const Access& access, const CatalogFacts* facts) {
  ResolvedRequest::State& state = request.state();
  Decision decision = std::move(state.decision);
  const auto refuse = [&](Violation violation) {
    const sql::Location location = sql::locate(state.request.sql, violation.at.offset);
    decision.refused_by = violation.clause;
    decision.verdict = std::unexpected(refusal_of(std::move(violation), location));
    return std::move(decision);
  };
  if (state.finding) return refuse(*std::move(state.finding));

  for (Part& part : state.parts) {
    if (auto finding = judge_columns_and_views(part, access, facts)) return refuse(*std::move(finding));
    ApprovedStatement approved;
    approved.parameters_ = parameters_used(part.reach, state.request.parameters);
    if (std::ranges::any_of(part.reach.functions, asks_for_namespace))
      approved.session_namespace_ = state.request.defaults;
    auto protection = protect(*part.statement, part.reach, access, facts, state.request);
    if (!protection) return refuse(std::move(protection.error()));
    std::ranges::move(protection->parameters, std::back_inserter(approved.parameters_));
    approved.notes_ = std::move(protection->notes);

    if (auto* query = std::get_if<sql::Query>(&part.statement->node)) cap_rows(*query, access.limits().rows);
    approved.sql_ = sql::print(*part.statement);
    // Strings are escaped against it, but a name has no escapes, and IDENTIFIER can spell one.
    if (approved.sql_.contains("${")) {
      return refuse(
          {Rule::dynamic_sql, part.statement->at, "A name holds `${`, which the warehouse would substitute."});
    }
    approved.tree_ = std::move(part.statement);
    decision.verdict->push_back(std::move(approved));
  }
  return decision;
}

std::expected<ObjectName, Refusal> resolve_table_name(std::string_view text, const Namespace& defaults) {
  const auto parts = split_name(text);
  if (parts) return *complete(*parts, defaults);
  return std::unexpected(Refusal{Rule::parse, "This is not the name of a table: " + parts.error() + ".",
                                 "Write catalog.schema.table, as list_tables shows it."});
}

Refusal refuse_table(const ObjectName& table) { return refusal_of(unreadable(table, {}), std::nullopt); }

}  // namespace sluice::policy
