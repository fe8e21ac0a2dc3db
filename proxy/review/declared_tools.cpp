#include "proxy/review/declared_tools.h"

#include <algorithm>
#include <utility>

#include "proxy/tools/gated.h"

namespace sluice::proxy::review {
namespace {

void fit_to_sql(const DeclaredTool& tool, PastStep& past) {
  const auto* function = std::get_if<CatalogFunction>(&tool.source);
  if (function != nullptr) past.step.functions = {function->name};
  // The recorded call of the same function has its arguments too.
  const bool is_as_recorded =
      function != nullptr && std::ranges::contains(past.functions, policy::dotted(function->name));
  const auto sql = sql_of(tool);
  if (!sql || !past.step.statement || is_as_recorded) return;
  past.step.statement->sql = *sql;
  past.has_literals = true;
}

// Only the catalog knows an index's source, so the record must be of the same index, and must have got as far as that.
bool fit_to_retriever(const Retriever* retriever, PastStep& past) {
  if (retriever == nullptr || policy::dotted(retriever->index) != past.index) return false;
  const auto source = past.tables.empty() ? std::nullopt : object_in(past.tables.front());
  past.step.tools_own_rule = [retriever, source, columns = past.searched_columns](const policy::Access& access) {
    return source ? judge_index(access, *retriever, *source, columns) : judge_index_name(access, *retriever);
  };
  if (!source) return false;
  past.step.tables = {*source};
  past.step.is_callers_sql = false;
  if (*source != retriever->index) past.step.statement = {.sql = "SELECT 1 FROM " + policy::quoted(*source)};
  return true;
}

std::vector<std::string> tools_of_space(const DeclaredTools& tools, const std::string& space_id) {
  std::vector<std::string> names;
  for (const auto& [name, tool] : tools.by_name) {
    const auto* space = std::get_if<GenieSpace>(&tool.source);
    if (space != nullptr && space->id == space_id) names.push_back(name);
  }
  return names;
}

void fit_to_volume(Step& step) {
  step.tools_own_rule = [path = std::exchange(step.path, {})](const policy::Access& access) {
    return open_volume_path(access, path)
               ? std::nullopt
               : std::optional(policy::Refusal{policy::Rule::file_access, "The path " + path + " is not open."});
  };
}

}  // namespace

std::optional<std::string> sql_of(const DeclaredTool& tool) {
  if (const auto* query = std::get_if<SavedQuery>(&tool.source)) return query->sql;
  const auto* function = std::get_if<CatalogFunction>(&tool.source);
  return function != nullptr ? std::optional("SELECT " + policy::quoted(function->name) + "()") : std::nullopt;
}

bool fit_to_tools(const DeclaredTools& tools, PastStep& past) {
  const auto found = tools.by_name.find(past.tool);
  const auto* source = found != tools.by_name.end() ? &found->second.source : nullptr;
  if (source != nullptr) fit_to_sql(found->second, past);
  if (!past.genie_space.empty() && source == nullptr)
    past.step.tools.push_back(tools_of_space(tools, past.genie_space));
  if (!past.step.path.empty() && past.tool.contains("_volume_")) fit_to_volume(past.step);
  return past.index.empty() || fit_to_retriever(std::get_if<Retriever>(source), past);
}

void doubt_unfitted(Trial& trial) {
  if (trial.verdict != Verdict::allow) return;
  trial.verdict = Verdict::undetermined;
  trial.reason = "It is not known which table this tool's index copies.";
}

}  // namespace sluice::proxy::review
