#include "proxy/genie/wording.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "grammar/text.h"
#include "proxy/plain_text.h"

namespace sluice::proxy {
namespace {

constexpr std::size_t context_bytes = 6'000;
constexpr std::size_t context_part_bytes = 1'000;

// What ordinary queries quote of their own accord.
constexpr std::string_view common_values = "year quarter month week day hour minute second yyyy mm dd hh ss 100 1000";

std::set<std::string> words_in(std::string_view text) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c >= 0x80; };
  std::set<std::string> words;
  for (const auto run : text | std::views::chunk_by([&](char a, char b) { return is_letter(a) == is_letter(b); })) {
    if (is_letter(run.front())) words.insert(sql::lower_case(std::string_view(run)));
  }
  return words;
}

// Its strings, and its numbers of three digits or more.
std::string values_in(std::string_view sql) {
  std::string values;
  for (std::size_t at = 0, end = 0; at < sql.size(); at = end + 1) {
    end = at;
    if (sql[at] == '`') {
      end = std::min(sql.find('`', at + 1), sql.size());
    } else if (sql[at] == '\'') {
      for (++end; end < sql.size() && sql[end] != '\'';) end += sql[end] == '\\' ? 2 : 1;
      values.append(sql.substr(at, end - at));
    } else if (std::isdigit(static_cast<unsigned char>(sql[at])) != 0) {
      end = std::min(sql.find_first_not_of("0123456789", at), sql.size()) - 1;
      if (end - at >= 2) values.append(" ").append(sql.substr(at, end + 1 - at));
    }
  }
  return values;
}

}  // namespace

std::string with_context(std::span<const Turn* const> earlier, const std::string& question) {
  const auto line = [](std::string_view label, std::string_view text) {
    return text.empty() ? "" : std::string(label).append(first_bytes(text, context_part_bytes)) + '\n';
  };
  std::string context;
  for (const Turn* turn : std::views::reverse(earlier)) {
    const std::string part = line("Question: ", turn->question) +
                             line("SQL: ", turn->queries.empty() ? "" : turn->queries.back().sql) +
                             line("Answer: ", turn->text) + '\n';
    if (context.size() + part.size() > context_bytes) break;
    context.insert(0, part);
  }
  if (context.empty()) return question;
  return "For context, our conversation so far:\n\n" + context + "Answer only this new question: " + question;
}

bool adds_values(const GenieQuery& printed, std::string_view known) {
  std::string values = values_in(printed.sql);
  for (const policy::Parameter& parameter : printed.parameters) values += ' ' + parameter.value.value_or("");
  return !std::ranges::includes(words_in(std::string(known) + ' ' + std::string(common_values)), words_in(values));
}

}  // namespace sluice::proxy
