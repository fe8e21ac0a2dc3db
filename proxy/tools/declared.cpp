#include "proxy/tools/declared.h"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <boost/json/value.hpp>
#include <set>

#include "grammar/parse.h"
#include "grammar/print.h"
#include "grammar/text.h"
#include "policy/reach.h"
#include "policy/role.h"

namespace sluice::proxy {
namespace {

using policy::Setting;

// One page of a search's answer.
constexpr std::uint64_t most_results = 1'000;

std::string description_in(const Setting& setting) {
  const auto description = setting.find("description");
  return description ? boost::trim_copy(description->text()) : "";
}

policy::ObjectName full_name_in(const Setting& setting) {
  const auto parts = policy::split_name(setting.text());
  if (!parts || parts->size() != 3 || setting.text().contains('*')) {
    setting.fail("name it in full, as catalog.schema.name");
  }
  return {(*parts)[0], (*parts)[1], (*parts)[2]};
}

GenieSpace read_space(const Setting& setting) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; };
  if (setting.text().empty() || !std::ranges::all_of(setting.text(), is_plain)) {
    setting.fail("expected the space's id alone: the part of its URL after /rooms/");
  }
  return {setting.text()};
}

Retriever read_retriever(const Setting& tool, const Setting& index) {
  Retriever retriever{.index = full_name_in(index)};
  const Setting columns = tool.at("columns");
  for (const Setting& column : columns.items()) {
    if (column.text().contains(',')) column.fail("write a list of columns in brackets, as in [title, text]");
    if (std::ranges::contains(retriever.columns, sql::fold_case(column.text()), sql::fold_case)) {
      column.fail("`" + column.text() + "` is listed twice");
    }
    retriever.columns.push_back(column.text());
  }
  if (retriever.columns.empty()) columns.fail("list the columns to return, as in [title, text]");
  if (const auto results = tool.find("results")) {
    retriever.results = results->count();
    if (retriever.results > most_results) results->fail("expected at most " + std::to_string(most_results));
  }
  return retriever;
}

ToolParameter read_parameter(const Setting& entry) {
  const Setting type = entry.is_mapping() ? entry.at("type") : entry;
  const auto parsed = sql::parse_type(type.text());
  if (!parsed) type.fail(boost::trim_copy(parsed.error().message + ' ' + parsed.error().hint));
  ToolParameter parameter{.name = entry.key(), .type = sql::print(*parsed)};
  if (!is_plain_type(parameter.type)) {
    type.fail("only plain types can be bound; take a STRING and convert it, as in from_json(:ids, 'ARRAY<INT>')");
  }
  if (!entry.is_mapping()) return parameter;

  parameter.description = description_in(entry);
  if (const auto optional = entry.find("optional")) parameter.is_optional = optional->flag();
  if (const auto usual = entry.find("default")) {
    const auto bound = bind_argument(parameter.name, parameter.type, boost::json::value(usual->text()));
    if (!bound) usual->fail("expected " + bound.error());
    parameter.default_text = usual->text();
    parameter.is_optional = true;
  }
  return parameter;
}

std::set<std::string> markers_of_query(const Setting& setting) {
  auto script = sql::parse(setting.text());
  if (!script) {
    const sql::Location place = sql::locate(setting.text(), script.error().at.offset);
    setting.fail(boost::trim_copy("at line " + std::to_string(place.line) + ", column " + std::to_string(place.column) +
                                  " of the SQL: " + script.error().message + ' ' + script.error().hint));
  }
  sql::Statement& statement = script->statements.front();
  if (script->statements.size() > 1 || sql::kind_of(statement) != sql::StatementKind::query) {
    setting.fail("expected one query, such as SELECT");
  }
  if (script->dynamic_name) setting.fail("a parameter stands for a value, never for a name");
  std::set<std::string> markers;
  for (const policy::ParameterUse& use : policy::reach_of(statement).parameters) {
    if (use.marker->name.empty()) setting.fail("write a parameter as :name, not as ?");
    if (sql::fold_case(use.marker->name).starts_with(policy::reserved_prefix)) {
      setting.fail("names of parameters that start with sluice_ are reserved");
    }
    markers.insert(use.marker->name);
  }
  return markers;
}

SavedQuery read_saved_query(const Setting& tool, const Setting& text) {
  SavedQuery query{.sql = text.text()};
  std::set<std::string> undeclared = markers_of_query(text);
  const auto parameters = tool.find("parameters");
  for (const Setting& entry : parameters ? parameters->entries() : std::vector<Setting>()) {
    if (undeclared.erase(entry.key()) == 0) entry.fail("the SQL has no :" + entry.key());
    query.parameters.push_back(read_parameter(entry));
  }
  if (!undeclared.empty()) {
    text.fail(':' + *undeclared.begin() + " needs an entry under `parameters`, as in `" + *undeclared.begin() +
              ": {type: INT}`");
  }
  return query;
}

DeclaredTool read_tool(const Setting& entry, bool has_workspace) {
  std::optional<Setting> source;
  for (const std::string_view key : {"genie_space", "function", "search_index", "sql"}) {
    const auto found = entry.find(key);
    if (found && source) found->fail("a tool has one source, and this one has `" + source->key() + "` already");
    if (found) source = found;
  }
  if (!source) entry.fail("expected one of `genie_space`, `function`, `search_index` and `sql`");
  const std::string& kind = source->key();
  if (kind != "sql" && !has_workspace) source->fail("this needs a warehouse of `type: databricks`");

  DeclaredTool tool{.description = description_in(entry)};
  if (kind == "genie_space") tool.source = read_space(*source);
  if (kind == "function") tool.source = CatalogFunction{full_name_in(*source)};
  if (kind == "search_index") tool.source = read_retriever(entry, *source);
  if (kind == "sql") tool.source = read_saved_query(entry, *source);
  if (tool.description.empty() && kind != "function") {
    entry.at("description").fail("say what the tool is for; a model chooses tools by their descriptions");
  }
  return tool;
}

GenieSettings read_genie(const Setting& section) {
  GenieSettings genie;
  if (const auto questions = section.find("questions")) genie.questions = questions->count_quota();
  if (const auto retention = section.find("retention")) {
    genie.retention = retention->duration();
    if (genie.retention < std::chrono::days(1))
      retention->fail("expected at least one day, as in 90d; `m` means minutes");
  }
  return genie;
}

}  // namespace

DeclaredTools read_declared_tools(const Setting& root, bool has_workspace) {
  DeclaredTools tools;
  if (const auto section = root.find("tools")) {
    for (const Setting& entry : section->entries()) tools.by_name[entry.key()] = read_tool(entry, has_workspace);
  }
  if (const auto section = root.find("genie")) tools.genie = read_genie(*section);
  return tools;
}

}  // namespace sluice::proxy
