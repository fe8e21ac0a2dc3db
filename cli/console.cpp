#include "cli/console.h"

#include <unistd.h>

#include <iostream>
#include <ranges>

#include "policy/setting.h"
#include "proxy/plain_text.h"

namespace sluice::cli {

std::string read_sql(const std::optional<std::string>& argument) {
  if (!argument && isatty(STDIN_FILENO) != 0) throw policy::ConfigError("give the SQL as an argument, or pipe it in");
  std::string sql = argument && *argument != "-" ? *argument : std::string(std::istreambuf_iterator(std::cin), {});
  drop_byte_order_mark(sql);
  return sql;
}

void drop_byte_order_mark(std::string& text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  if (text.starts_with(mark)) text.erase(0, mark.size());
}

Exit report(const proxy::Failure& failure) {
  std::cerr << plain_lines(proxy::describe(failure)) << '\n';
  const auto* fault = std::get_if<proxy::Fault>(&failure);
  return fault == nullptr || fault->kind == proxy::FaultKind::audit ? Exit::refused : Exit::warehouse;
}

std::string plain_lines(std::string_view text) {
  std::string lines;
  for (const auto line : std::views::split(text, '\n')) lines += proxy::plain_text(std::string_view(line)) + '\n';
  if (!lines.empty()) lines.pop_back();
  return lines;
}

}  // namespace sluice::cli
