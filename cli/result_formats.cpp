#include "cli/result_formats.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <vector>

#include "proxy/plain_text.h"

namespace sluice::cli {
namespace {

// A longer value is printed whole, but does not widen every other line.
constexpr std::size_t widest_column = 80;

std::size_t screen_width(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return U8_IS_SINGLE(c); })) return text.size();
  std::size_t width = 0;
  for (std::size_t at = 0; at < text.size();) {
    UChar32 c = 0;
    U8_NEXT(text.data(), at, text.size(), c);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro.
    if ((U_GET_GC_MASK(c) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) continue;
    const int kind = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
    width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

bool is_numeric(std::string_view type) {
  constexpr std::array<std::string_view, 6> numbers{"TINYINT", "SMALLINT", "INT", "BIGINT", "FLOAT", "DOUBLE"};
  return type.starts_with("DECIMAL") || std::ranges::contains(numbers, type);
}

bool looks_like_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  constexpr std::array<std::string_view, 8> starts{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

}  // namespace

void write_table(std::ostream& out, const proxy::ResultSet& result) {
  const auto& columns = result.columns();
  // Line 0 is the header.
  const auto cell = [&](std::size_t line, std::size_t column) {
    if (line == 0) return proxy::plain_text(columns[column].name);
    return result.is_null(line - 1, column) ? "NULL" : proxy::plain_text(result.cell_text(line - 1, column));
  };
  std::vector<std::size_t> widths(columns.size(), 1);
  for (std::size_t line = 0; line <= result.row_count(); ++line) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      widths[column] = std::clamp(screen_width(cell(line, column)), widths[column], widest_column);
    }
  }
  const auto write_line = [&](const auto& text_of) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const std::string text = text_of(column);
      const std::string gap(widths[column] - std::min(widths[column], screen_width(text)), ' ');
      const bool is_last = column + 1 == columns.size();
      out << (is_numeric(columns[column].type) ? gap + text : is_last ? text : text + gap) << (is_last ? "\n" : "  ");
    }
  };
  for (std::size_t line = 0; line <= result.row_count(); ++line) {
    write_line([&](std::size_t column) { return cell(line, column); });
    if (line == 0) write_line([&](std::size_t column) { return std::string(widths[column], '-'); });
  }
  out << '(' << result.row_count() << (result.row_count() == 1 ? " row" : " rows")
      << (result.truncated() ? "; truncated, there are more" : "") << ")\n";
  for (const std::string& note : result.notes()) out << "Note: " << proxy::plain_text(note) << '\n';
}

std::string csv_field(std::string_view text) {
  std::string field = looks_like_formula(text) ? "'" : "";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  // Some spreadsheets split at semicolons and tabs too.
  return field.empty() || field.find_first_of(",;\t\"\r\n") != std::string::npos ? '"' + field + '"' : field;
}

void write_csv(std::ostream& out, const proxy::ResultSet& result, bool for_terminal) {
  const auto& columns = result.columns();
  const auto field = [&](const std::string& text) { return csv_field(for_terminal ? proxy::plain_text(text) : text); };
  const auto end_of = [&](std::size_t column) { return column + 1 == columns.size() ? '\n' : ','; };
  for (std::size_t column = 0; column < columns.size(); ++column) out << field(columns[column].name) << end_of(column);
  for (std::size_t row = 0; row < result.row_count(); ++row) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      if (!result.is_null(row, column)) {
        const std::string text = result.cell_text(row, column);
        out << (is_numeric(columns[column].type) ? text : field(text));
      } else if (columns.size() == 1) {
        out << "\"\"";  // Readers skip an empty line.
      }
      out << end_of(column);
    }
  }
}

}  // namespace sluice::cli
