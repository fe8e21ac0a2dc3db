// Databricks SQL text to trees. Any text is safe to pass, from any thread; time and memory are linear in its size.
#pragma once

#include <cstddef>
#include <expected>
#include <string_view>

#include "grammar/statement.h"

namespace sluice::sql {

inline constexpr std::size_t max_text_bytes = std::size_t{1} << 20;
inline constexpr int max_nesting = 200;

enum class ParseErrorKind { syntax, too_large, substitution };
struct ParseError {
  ParseErrorKind kind = ParseErrorKind::syntax;
  std::string message;
  std::string hint;
  Position at;
};

struct Script {
  std::vector<Statement> statements;  // At least one.
  // The first IDENTIFIER(...) whose name is not a constant. The trees hold an empty name in its place.
  std::optional<Position> dynamic_name;
};

template <typename T>
using Parsed = std::expected<T, ParseError>;

Parsed<Script> parse(std::string_view text);
Parsed<Expr> parse_expression(std::string_view text);
Parsed<Name> parse_name(std::string_view text);
Parsed<DataType> parse_type(std::string_view text);
// Columns as in from_json's schema: "a INT, b ARRAY<STRING>" gives a STRUCT, and a lone type gives itself.
Parsed<DataType> parse_schema(std::string_view text);

// The text with every literal replaced by `?`, without comments, in one spacing and letter case.
// It works on text that does not parse, too.
std::string without_literals(std::string_view text);

}  // namespace sluice::sql
