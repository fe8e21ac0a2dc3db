#include "mcp/tools/markdown.h"

#include <cctype>

namespace sluice::mcp::markdown {
namespace {

// The length of the line break that the text starts with, in any of the forms that a reader may honour.
std::size_t line_break(std::string_view rest) {
  if (rest.front() >= ' ' && rest.front() <= '~') return 0;
  for (const std::string_view form : {"\r\n", "\n", "\r", "\v", "\f", "\u0085", "\u2028", "\u2029"}) {
    if (rest.starts_with(form)) return form.size();
  }
  return 0;
}

bool is_alphanumeric(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

// Models read this unrendered, so a character is escaped only where it could mean something.
bool is_markup(std::string_view raw, std::size_t at) {
  const char before = at == 0 ? ' ' : raw[at - 1];
  const std::string_view after = raw.substr(at + 1);
  switch (raw[at]) {
    case '_': return !is_alphanumeric(before);
    case '(': return before == ']';
    case '&': return after.substr(0, 32).contains(';');
    case '\\':
    case '|':
    case '`':
    case '*':
    case '<':
    case '~': return true;
    default: return false;
  }
}

template <typename NeedsBackslash>
std::string on_one_line(std::string_view raw, std::string_view new_line, NeedsBackslash needs_backslash) {
  std::string out;
  out.reserve(raw.size());
  for (std::size_t at = 0; at < raw.size(); ++at) {
    if (const std::size_t length = line_break(raw.substr(at))) {
      out += new_line;
      at += length - 1;
    } else if (raw[at] != '\t' && std::iscntrl(static_cast<unsigned char>(raw[at])) != 0) {
      out += "\uFFFD";
    } else {
      if (needs_backslash(raw, at)) out += '\\';
      out += raw[at];
    }
  }
  return out;
}

}  // namespace

std::string text(std::string_view raw) { return on_one_line(raw, "<br>", is_markup); }

std::string code(std::string_view raw) {
  // Inside a code span these have no escape that every reader agrees on.
  if (raw.empty() || raw.find_first_of("`|\\") != std::string_view::npos) return text(raw);
  return '`' + on_one_line(raw, " ", [](std::string_view, std::size_t) { return false; }) + '`';
}

Table::Table(const std::vector<std::string>& header, std::size_t budget) : budget_(budget) {
  append(header);
  append(std::vector<std::string>(header.size(), "---"));
}

bool Table::add(const std::vector<std::string>& cells) {
  if (text_.size() >= budget_) return false;
  append(cells);
  ++row_count_;
  return true;
}

void Table::append(const std::vector<std::string>& cells) {
  for (const std::string& cell : cells) text_.append("| ").append(cell).append(" ");
  text_ += "|\n";
}

}  // namespace sluice::mcp::markdown
