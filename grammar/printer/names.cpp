// The only places where text that a user chose enters printed SQL.
#include <algorithm>
#include <array>

#include "grammar/print.h"
#include "grammar/printer/printer.h"
#include "grammar/text.h"

namespace sluice::sql {

void Printer::put(Quoted quoted) {
  out_ += '`';
  std::string_view rest = quoted.name;
  for (std::size_t tick = rest.find('`'); tick != std::string_view::npos; tick = rest.find('`')) {
    out_.append(rest.substr(0, tick)).append("``");
    rest.remove_prefix(tick + 1);
  }
  out_.append(rest) += '`';
}

void Printer::put(Dotted dotted) {
  for (const std::string& part : dotted.parts) {
    if (&part != dotted.parts.data()) out_ += '.';
    put(Quoted{part});
  }
}

void Printer::put(Text text) {
  out_ += '\'';
  for (const char c : text.value) {
    if (c == '\'' || c == '\\' || (c == '{' && out_.back() == '$')) {
      out_ += {'\\', c};
    } else if (c == '\n' || c == '\t') {
      out_ += c == '\n' ? "\\n" : "\\t";
    } else if ((c >= 0 && c < ' ') || c == '\x7F') {
      constexpr std::string_view digits = "0123456789ABCDEF";
      out_ += {'\\', 'u', '0', '0', digits[c / 16], digits[c % 16]};
    } else {
      out_ += c;
    }
  }
  out_ += '\'';
}

// For the few places where backticks change the meaning.
void Printer::bare_or_quoted(std::string_view name) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  };
  const bool is_word = !name.empty() && name.front() > '9' && std::ranges::all_of(name, is_plain);
  // Bare, `not`(a) = b would mean NOT (a = b).
  static constexpr auto operators = std::to_array<std::string_view>(
      {"all",      "and",   "as",       "between", "both",       "case",   "cast",     "distinct", "else",
       "exists",   "false", "for",      "from",    "identifier", "in",     "interval", "is",       "lateral",
       "leading",  "not",   "null",     "on",      "or",         "select", "stream",   "table",    "then",
       "trailing", "true",  "try_cast", "values",  "when",       "where",  "with"});
  is_word && !std::ranges::binary_search(operators, lower_case(name)) ? put(Word{name}) : put(Quoted{name});
}

// Spark gives some built-ins their own syntax, such as struct(a AS b), which it reads only after the bare word.
void Printer::function_name(const Name& name) { name.parts.size() == 1 ? bare_or_quoted(name.parts[0]) : put(name); }

std::string quote_name(std::string_view part) { return Printer().write(Printer::Quoted{part}).take(); }

std::string quote_name(std::span<const std::string> parts) {
  return Printer().write(Printer::Dotted{{parts.begin(), parts.end()}}).take();
}

std::string quote_string(std::string_view value) { return Printer().write(Printer::Text{value}).take(); }

}  // namespace sluice::sql
