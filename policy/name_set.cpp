#include "policy/name_set.h"

#include <algorithm>
#include <functional>

#include "grammar/text.h"

namespace sluice::policy {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

// Takes one part off the front, leaving the dot.
std::expected<std::string, std::string> take_part(std::string_view& text) {
  text = trimmed(text);
  if (!text.starts_with('`')) {
    const std::size_t end = std::min(text.find('.'), text.size());
    const std::string_view part = trimmed(text.substr(0, end));
    text.remove_prefix(end);
    const auto is_odd = [](char c) {
      return static_cast<unsigned char>(c) <= ' ' || std::string_view("`'\"/\\,;()[]{}%?|").contains(c);
    };
    if (std::ranges::any_of(part, is_odd)) return std::unexpected("it holds a space or punctuation outside backticks");
    return std::string(part);
  }
  std::string part;
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '`' && text.substr(++i, 1) != "`") {
      text = trimmed(text.substr(i));
      return part;
    }
    part += text[i];
  }
  return std::unexpected("a backtick is never closed");
}

}  // namespace

bool glob_matches(std::string_view pattern, std::string_view text) {
  const std::size_t first = pattern.find('*');
  if (first == std::string_view::npos) return pattern == text;
  const std::string_view suffix = pattern.substr(pattern.rfind('*') + 1);
  if (text.size() < first + suffix.size() || !text.starts_with(pattern.substr(0, first)) || !text.ends_with(suffix)) {
    return false;
  }
  text = text.substr(first, text.size() - first - suffix.size());
  for (pattern = pattern.substr(first + 1, pattern.size() - first - 1 - suffix.size()); !pattern.empty();) {
    const std::string_view piece = pattern.substr(0, pattern.find('*'));
    const std::size_t found = text.find(piece);
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + piece.size());
    pattern.remove_prefix(piece.size() + 1);
  }
  return true;
}

std::expected<std::vector<std::string>, std::string> split_name(std::string_view text) {
  std::vector<std::string> parts;
  for (;; text.remove_prefix(1)) {
    const auto part = take_part(text);
    if (!part) return std::unexpected(part.error());
    if (part->empty()) return std::unexpected("one of its parts is empty");
    parts.push_back(sql::lower_case(*part));
    if (text.empty()) return parts;
    if (!text.starts_with('.')) return std::unexpected("something other than a dot follows a backtick");
    if (parts.size() == 3) return std::unexpected("it has more than three parts");
  }
}

bool is_system(std::string_view catalog, std::string_view schema) {
  const std::string folded = sql::fold_case(catalog);
  return folded == "system" || folded.starts_with("__databricks_internal") ||
         (schema.size() >= std::size("information_schema") - 1 && sql::fold_case(schema) == "information_schema");
}

ObjectName comparable(const ObjectName& name) {
  ObjectName folded{sql::fold_case(name.catalog), sql::fold_case(name.schema), sql::fold_case(name.name)};
  if (folded.catalog == "spark_catalog") folded.catalog = "hive_metastore";
  return folded;
}

void NameSet::add(const ObjectName& pattern, const Clause* clause) {
  Catalog& catalog = catalogs_[pattern.catalog];
  Schema& schema = catalog.below[pattern.schema];
  for (const Clause** place : {&catalog.first, &schema.first, &schema.below[pattern.name]}) {
    if (*place == nullptr) *place = clause;
  }
}

const Clause* NameSet::find(const ObjectName& name) const {
  const auto in_schema = [&](const Schema& schema) { return schema.below.find(name.name, std::identity()); };
  return catalogs_.find(name.catalog, [&](const Catalog& found) { return found.below.find(name.schema, in_schema); });
}

const Clause* NameSet::find_within(std::string_view catalog, std::optional<std::string_view> schema) const {
  return catalogs_.find(catalog, [&](const Catalog& found) {
    return schema ? found.below.find(*schema, [](const Schema& inner) { return inner.first; }) : found.first;
  });
}

}  // namespace sluice::policy
