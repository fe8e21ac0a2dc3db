#include "proxy/compat/thrift/session_state.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "grammar/parse.h"
#include "grammar/text.h"
#include "proxy/compat/desk.h"

namespace sluice::proxy::compat {
namespace {

// Each is accepted with this value, which is Databricks' default, or with any if it cannot change a result.
constexpr std::string_view any_value;
constexpr auto accepted_settings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ANSI_MODE", "TRUE"},
    {"SPARK.SQL.ANSI.ENABLED", "TRUE"},
    {"TIMEZONE", "UTC"},
    {"TIMEZONE", "ETC/UTC"},
    {"SPARK.SQL.SESSION.TIMEZONE", "UTC"},
    {"SPARK.SQL.SESSION.TIMEZONE", "ETC/UTC"},
    {"LEGACY_TIME_PARSER_POLICY", "EXCEPTION"},
    {"SPARK.THRIFTSERVER.ARROWBASEDROWSET.TIMESTAMPASSTRING", "FALSE"},
    {"SPARK.SQL.THRIFTSERVER.METADATA.METRICVIEW.ENABLED", any_value},
    {"ENABLE_PHOTON", any_value},
    {"MAX_FILE_PARTITION_BYTES", any_value},
    {"QUERY_TAGS", any_value},
    {"USE_CACHED_RESULT", any_value},
});

constexpr std::string_view blanks = " \t\r\n";
constexpr std::string_view quotes = "'\"`";

// The size of the comment that the text starts with: 0 if there is none, and npos if it does not end.
std::size_t comment_size(std::string_view text) {
  if (text.starts_with("--")) return std::min(text.find_first_of("\r\n"), text.size());
  if (!text.starts_with("/*")) return 0;
  for (std::size_t at = 2, depth = 1; at < text.size();) {
    const std::string_view mark = text.substr(at, 2);
    at += mark == "/*" || mark == "*/" ? 2 : 1;
    if (mark == "/*") ++depth;
    if (mark == "*/" && --depth == 0) return at;
  }
  return std::string_view::npos;
}

// Empty if a comment does not end.
std::string without_comments(std::string_view sql) {
  std::string text;
  for (char quote = 0; !sql.empty();) {
    const char c = sql.front();
    const std::size_t comment = quote == 0 ? comment_size(sql) : 0;
    if (comment == std::string_view::npos) return "";
    const std::string_view next = sql.substr(0, c == '\\' && quote != '`' ? 2 : 1);
    if (quote == 0 ? quotes.contains(c) : c == quote) quote = quote == 0 ? c : '\0';
    text += comment != 0 ? " " : next;
    sql.remove_prefix(comment != 0 ? comment : next.size());
  }
  return text;
}

class Words {
 public:
  explicit Words(std::string_view text) : rest_(text.substr(0, text.find_last_not_of("; \t\r\n") + 1)) {
    skip(rest_.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  }

  std::string_view rest() const { return rest_; }

  std::string_view peek() const {
    const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
    return {rest_.begin(), std::ranges::find_if_not(rest_, is_in_word)};
  }

  void skip(std::size_t size) { rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks, size), rest_.size())); }

  // A keyword with nothing after it is a name.
  bool take(std::string_view keyword) {
    const bool found =
        peek().size() == keyword.size() && rest_.size() > keyword.size() && sql::ascii_upper_case(peek()) == keyword;
    if (found) skip(keyword.size());
    return found;
  }

 private:
  std::string_view rest_;
};

std::optional<std::string> string_in(std::string_view text) {
  const auto expression = sql::parse_expression(text);
  const auto* literal = expression ? expression->as<sql::StringLiteral>() : nullptr;
  return literal != nullptr ? std::optional(literal->value) : std::nullopt;
}

std::optional<UseStatement> read_use(std::string_view text, bool is_catalog) {
  std::vector<std::string> parts;
  if (auto name = sql::parse_name(text)) {
    parts = std::move(name->parts);
  } else if (auto literal = string_in(text); literal && is_catalog) {
    parts.push_back(*std::move(literal));
  }
  if (parts.empty() || parts.size() > (is_catalog ? 1U : 2U) || std::ranges::contains(parts, std::string())) return {};
  return UseStatement{is_catalog || parts.size() == 2 ? sql::lower_case(parts.front()) : "",
                      is_catalog ? "" : sql::lower_case(parts.back())};
}

std::optional<SetStatement> read_set(Words words) {
  std::string name(words.peek());
  if (words.take("TIME") && words.take("ZONE")) {
    name = "timezone";
  } else {
    words.skip(words.peek().size());
    if (!words.rest().starts_with('=')) return {};
    words.skip(1);
  }
  const bool is_bare = words.rest().find_first_of("; \t\r\n'\"`") == std::string_view::npos;
  auto value = is_bare ? std::string(words.rest()) : string_in(words.rest());
  if (!value) return {};
  return SetStatement{std::move(name), *std::move(value)};
}

}  // namespace

bool apply_setting(SessionState& state, std::string_view name, std::string_view value) {
  const std::string key = sql::ascii_upper_case(name);
  if (key == "STATEMENT_TIMEOUT") {
    const auto seconds = whole_number_in<std::uint32_t>(value);
    if (!seconds) return false;
    state.time_limit = *seconds == 0 ? SessionState().time_limit : std::chrono::seconds(*seconds);
    return true;
  }
  return std::ranges::any_of(accepted_settings, [&](const auto& setting) {
    return setting.first == key && (setting.second == any_value || setting.second == sql::ascii_upper_case(value));
  });
}

std::variant<std::monostate, UseStatement, SetStatement> read_session_statement(std::string_view sql) {
  constexpr std::size_t longest = 16'384;
  if (sql.size() > longest) return {};
  const std::string text = without_comments(sql);
  Words words(text);
  const bool is_use = words.take("USE");
  if (!is_use && !words.take("SET")) return {};
  const bool is_catalog = words.take("CATALOG");
  if (is_use || is_catalog) {
    if (!is_catalog && !words.take("SCHEMA") && !words.take("DATABASE")) words.take("NAMESPACE");
    if (auto use = read_use(words.rest(), is_catalog)) return *std::move(use);
  } else if (auto set = read_set(words)) {
    return *std::move(set);
  }
  return {};
}

}  // namespace sluice::proxy::compat
