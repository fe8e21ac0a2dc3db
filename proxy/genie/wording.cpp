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

// What ordinary queries quote of their own accord, or name their results.
constexpr std::string_view common_values =
    "year quarter month week day hour minute second yyyy mm dd hh ss 100 1000 "
    "total sum count cnt num number avg average min max rank ranked pct percent percentage per by of value";

std::set<std::string> words_in(std::string_view text) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c >= 0x80; };
  std::set<std::string> words;
  for (const auto run : text | std::views::chunk_by([&](char a, char b) { return is_letter(a) == is_letter(b); })) {
    if (is_letter(run.front())) words.insert(sql::lower_case(std::string_view(run)));
  }
  return words;
}

// Its strings, and its names and numbers of three characters or more.
std::string values_in(std::string_view sql) {
  std::string values;
  for (std::size_t at = 0, end = 0; at < sql.size(); at = end + 1) {
    end = at;
    if (sql[at] == '`') {
      end = std::min(sql.find('`', at + 1), sql.size());
      if (end - at > 3) values.append(sql.substr(at, end - at));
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

// The bytes of the first character, if it can be part of a dotted name in Markdown. Beyond ASCII those are the
// alphabets that UTF-8 gives two bytes; longer ones include dashes, quotes and scripts that put no spaces around a
// name.
std::size_t name_character_at(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  if (first >= 0xC3 && first <= 0xDF) return std::min<std::size_t>(2, text.size());
  return std::isalnum(first) != 0 || std::string_view("_-.`\\/@").contains(text.front()) ? 1 : 0;
}

std::optional<MentionedName> mention_in(std::string word) {
  const bool is_code = word.contains('`');
  std::erase_if(word, [](char c) { return c == '`' || c == '\\'; });
  if (word.contains('/') || word.contains('@')) return std::nullopt;
  std::vector<std::string> parts;
  for (const auto part : std::views::split(word, '.')) {
    if (!part.empty()) parts.push_back(sql::lower_case(std::string_view(part)));
  }
  if (parts.size() < 3 || parts[0].find_first_not_of("-0123456789") == std::string::npos) return std::nullopt;
  return MentionedName{{parts[0], parts[1], parts[2]}, is_code};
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

std::vector<MentionedName> full_names_in(std::string_view text) {
  std::vector<MentionedName> names;
  while (!text.empty()) {
    std::size_t size = 0;
    for (std::size_t more = 0; size < text.size() && (more = name_character_at(text.substr(size))) > 0;) size += more;
    if (auto mention = mention_in(std::string(text.substr(0, size)))) names.push_back(*std::move(mention));
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return names;
}

}  // namespace sluice::proxy
