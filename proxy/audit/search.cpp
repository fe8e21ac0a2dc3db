#include "proxy/audit/search.h"

#include <fnmatch.h>

#include <algorithm>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parser.hpp>

#include "grammar/text.h"
#include "proxy/audit/chain.h"

namespace sluice::proxy {
namespace {

namespace json = boost::json;

std::string without_backticks(std::string name) {
  std::erase(name, '`');
  return name;
}

bool is_table(const json::value& name, const std::string& pattern) {
  if (!name.is_string()) return false;
  const std::string whole = without_backticks(std::string(name.get_string()));
  for (std::size_t part = 0;; ++part) {
    if (fnmatch(pattern.c_str(), whole.c_str() + part, FNM_NOESCAPE) == 0) return true;
    part = whole.find('.', part);
    if (part == std::string::npos) return false;
  }
}

// Looks in `table` and `tables`, wherever they are nested.
bool names_table(const json::value& value, const std::string& pattern) {
  const auto matches = [&](const json::value& item) { return names_table(item, pattern); };
  if (const json::array* items = value.if_array()) return std::ranges::any_of(*items, matches);
  const json::object* fields = value.if_object();
  if (fields == nullptr) return is_table(value, pattern);
  return std::ranges::any_of(std::array{"tables", "facts", "table", "reads"}, [&](const char* name) {
    const json::value* field = fields->if_contains(name);
    return field != nullptr && matches(*field);
  });
}

bool matches(const json::value& record, const RecordFilter& filter) {
  const auto has = [&](std::string_view field, const std::string& wanted) {
    return wanted.empty() || sql::lower_case(text_of(record.get_object(), field)) == wanted;
  };
  return has("verdict", filter.verdict) && has("rule", filter.rule) &&
         text_of(record.get_object(), "id").starts_with(filter.id) && has("principal", filter.principal) &&
         (filter.table.empty() || names_table(record, filter.table));
}

}  // namespace

std::string_view text_of(const json::object& record, std::string_view field) {
  const json::value* value = record.if_contains(field);
  return value != nullptr && value->is_string() ? std::string_view(value->get_string()) : std::string_view();
}

std::uint64_t search_log(const LogReader& log, RecordFilter filter, const VisitRecord& visit) {
  for (std::string* text :
       {&filter.principal, &filter.rule, &filter.verdict, &filter.event, &filter.id, &filter.table}) {
    *text = sql::lower_case(*text);
  }
  filter.table = without_backticks(filter.table);

  std::uint64_t damaged = 0;
  json::parser parser;
  std::vector<unsigned char> space(std::size_t{64} << 10);
  log.for_each_line([&](const LogLine& line) {
    const auto link = parse_link(line.text);
    if (!link) {
      damaged += line.is_ended ? 1 : 0;
      return;
    }
    if (link->time < filter.since || (!filter.before.empty() && link->time >= filter.before)) return;
    if (!filter.event.empty() && link->event != filter.event) return;

    json::monotonic_resource memory(space.data(), space.size());
    boost::system::error_code error;
    parser.reset(&memory);
    parser.write(line.text, error);
    if (error) {
      ++damaged;
    } else if (const json::value record = parser.release(); matches(record, filter)) {
      visit(line.text.substr(0, line.text.rfind('}') + 1), record.get_object());
    }
    parser.reset();
  });
  return damaged;
}

}  // namespace sluice::proxy
