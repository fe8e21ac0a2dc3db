#include <algorithm>
#include <array>
#include <ranges>

#include "grammar/text.h"
#include "policy/builtins.h"
#include "policy/judge.h"
#include "policy/names.h"

namespace sluice::policy {
namespace {

// Options of read_files that only say how to read; others name further paths, to read or to write.
constexpr auto plain_file_options = std::to_array<std::string_view>({"comment",
                                                                     "dateformat",
                                                                     "delimiter",
                                                                     "encoding",
                                                                     "escape",
                                                                     "filenamepattern",
                                                                     "format",
                                                                     "header",
                                                                     "infercolumntypes",
                                                                     "inferschema",
                                                                     "linesep",
                                                                     "mergeschema",
                                                                     "mode",
                                                                     "modifiedafter",
                                                                     "modifiedbefore",
                                                                     "multiline",
                                                                     "nullvalue",
                                                                     "pathglobfilter",
                                                                     "quote",
                                                                     "recursivefilelookup",
                                                                     "rescueddatacolumn",
                                                                     "rowtag",
                                                                     "schema",
                                                                     "schemaevolutionmode",
                                                                     "schemahints",
                                                                     "sep",
                                                                     "skiprows",
                                                                     "timestampformat",
                                                                     "wholetext"});

// What agents write out of habit from other dialects.
constexpr auto other_names =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"age", "timestampdiff"},
                                                                  {"array_length", "size"},
                                                                  {"array_to_string", "array_join"},
                                                                  {"convert", "cast"},
                                                                  {"format_date", "date_format"},
                                                                  {"generate_series", "sequence"},
                                                                  {"group_concat", "string_agg"},
                                                                  {"iif", "if"},
                                                                  {"json_extract", "get_json_object"},
                                                                  {"json_value", "get_json_object"},
                                                                  {"julianday", "datediff"},
                                                                  {"regexp_contains", "regexp_like"},
                                                                  {"regexp_matches", "regexp_like"},
                                                                  {"safe_divide", "try_divide"},
                                                                  {"strftime", "date_format"},
                                                                  {"string_split", "split"},
                                                                  {"strpos", "instr"},
                                                                  {"strptime", "to_timestamp"},
                                                                  {"sysdate", "current_timestamp"},
                                                                  {"today", "current_date"},
                                                                  {"unnest", "explode"}});

std::string nearest_allowed(const std::string& name, const Access& access) {
  // TOP (10) and DISTINCT ON (a) read as calls.
  if (name == "top") return "Write LIMIT n at the end of the query.";
  if (name == "on") return "For DISTINCT ON, write QUALIFY row_number() OVER (PARTITION BY ... ORDER BY ...) = 1.";
  const auto may_suggest = [&](std::string_view known) {
    return find_builtin(known) == Builtin::pure && access.may_call_builtin(known);
  };
  const auto* habit = std::ranges::find(other_names, name, [](const auto& entry) { return entry.first; });
  std::optional<std::string_view> nearest;
  if (habit != other_names.end() && may_suggest(habit->second)) {
    nearest = habit->second;
  } else {
    nearest =
        sql::nearest_spelling(name, std::ranges::to<std::vector>(builtin_names() | std::views::filter(may_suggest)));
  }
  return nearest ? "Did you mean " + std::string(*nearest) + "?"
                 : "SHOW FUNCTIONS lists the built-in functions that you may call.";
}

Finding judge_path_function(const FunctionUse& function, const Access& access) {
  auto* path = function.arguments.empty() || function.arguments[0].name
                   ? nullptr
                   : function.arguments[0].value.as<sql::StringLiteral>();
  if (path == nullptr) {
    return Violation{Rule::file_access, function.at, function.builtin + " needs its path as a plain string, first."};
  }
  if (auto finding = judge_path(path->value, function.at, access)) return finding;
  for (const sql::Argument& option : function.arguments.subspan(1)) {
    // Delta's options and suffixes would reach earlier versions; delta.`path` is the way to read it.
    const auto* text = option.value.as<sql::StringLiteral>();
    const std::string name = sql::lower_case(option.name.value_or(""));
    const bool picks_reader = name == "format" && (text == nullptr || sql::lower_case(text->value) == "delta");
    if (picks_reader || !std::ranges::contains(plain_file_options, name)) {
      return Violation{Rule::file_access, option.value.at, "This option of " + function.builtin + " is not accepted.",
                       "Options such as format, header, sep and schema are."};
    }
  }
  return {};
}

// map('key', value, ...) with constant keys, none of which names a path or an address.
bool is_plain_options(const sql::Expr& options) {
  const auto* map = options.as<sql::Call>();
  if (map == nullptr || map->name.parts != std::vector<std::string>{"map"}) return false;
  return std::ranges::all_of(map->arguments | std::views::stride(2), [](const sql::Argument& key) {
    const auto* text = key.value.as<sql::StringLiteral>();
    const std::string name = text != nullptr ? sql::fold_case(text->value) : "";
    return text != nullptr && !name.contains("path") && !name.contains("url") && !name.contains("registry") &&
           !name.contains("location");
  });
}

// A few pure functions have a last argument that can name a schema file or a registry.
Finding judge_options(const FunctionUse& function) {
  const std::string& name = function.builtin;
  if (!name.ends_with("_xml") && !name.ends_with("_avro")) return {};
  const std::size_t plain = name == "to_xml" || name.starts_with("schema_of") ? 1 : 2;
  const bool has_names =
      std::ranges::any_of(function.arguments, [](const sql::Argument& argument) { return argument.name.has_value(); });
  const auto rest = function.arguments.subspan(std::min(plain, function.arguments.size()));
  if (!has_names && (rest.empty() || (rest.size() == 1 && is_plain_options(rest[0].value)))) return {};
  return Violation{Rule::file_access, function.at, "These arguments of " + name + " could name a file or a server.",
                   "Give options as map('key', 'value'), without paths or addresses."};
}

}  // namespace

Finding judge_function(const FunctionUse& function, const Access& access) {
  if (function.builtin.empty()) {
    const Ruling call = function.user_function ? access.on_calling(*function.user_function) : Ruling();
    if (call) return {};
    const std::string& name = function.name->parts.back();
    // Other engines' file readers, such as read_text and parquet_scan. They are refused like any unknown function.
    if (name.starts_with("read_") || name.ends_with("_scan") || name == "glob") {
      return Violation{Rule::file_access, function.at, "You may not read files with " + shown(name) + ".",
                       "Query a table instead.", call.clause};
    }
    return Violation{Rule::function, function.at,
                     "The function " + shown(name) + " does not exist, or you may not call it.",
                     find_builtin(name) ? "Call a built-in function by its name alone." : nearest_allowed(name, access),
                     call.clause};
  }
  const auto kind = find_builtin(function.builtin);
  if (const Ruling call = access.on_calling_builtin(function.builtin); !call) {
    return Violation{kind == Builtin::storage ? Rule::file_access : Rule::function, function.at,
                     "You may not call the function " + shown(function.builtin) + ".",
                     function.name == nullptr && kind == Builtin::outside
                         ? "If it is a column, put its table's name before it."
                         : "",
                     call.clause};
  }
  return kind == Builtin::path ? judge_path_function(function, access) : judge_options(function);
}

}  // namespace sluice::policy
