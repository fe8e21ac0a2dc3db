#include "policy/refusal.h"

#include <utility>

namespace sluice::policy {

std::string_view id_of(Rule rule) {
  switch (rule) {
    case Rule::parse: return "parse";
    case Rule::too_large: return "too_large";
    case Rule::single_statement: return "single_statement";
    case Rule::read_only: return "read_only";
    case Rule::system_table: return "system_table";
    case Rule::file_access: return "file_access";
    case Rule::function: return "function";
    case Rule::dynamic_sql: return "dynamic_sql";
    case Rule::table: return "table";
    case Rule::column: return "column";
    case Rule::history: return "history";
    case Rule::tool: return "tool";
    case Rule::rate: return "rate";
    case Rule::budget: return "budget";
    case Rule::timeout: return "timeout";
    case Rule::unsupported: return "unsupported";
  }
  std::unreachable();
}

std::string describe(const Refusal& refusal) {
  std::string text = "Refused (" + std::string(id_of(refusal.rule)) + ")";
  if (const auto& place = refusal.location) {
    text += " at line " + std::to_string(place->line) + ", column " + std::to_string(place->column);
  }
  text += ": " + refusal.message;
  return refusal.hint.empty() ? text : text + " " + refusal.hint;
}

}  // namespace sluice::policy
