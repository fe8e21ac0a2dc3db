#include "policy/catalog.h"

#include <algorithm>
#include <cctype>

#include "grammar/print.h"

namespace sluice::policy {
namespace {

std::string readable(const std::string& part) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-' || c > 0x7F; };
  return !part.empty() && std::ranges::all_of(part, is_plain) ? part : sql::quote_name(part);
}

}  // namespace

std::string dotted(const ObjectName& name) {
  return readable(name.catalog) + '.' + readable(name.schema) + '.' + readable(name.name);
}

std::string quoted(const ObjectName& name) {
  return sql::quote_name(name.catalog) + '.' + sql::quote_name(name.schema) + '.' + sql::quote_name(name.name);
}

}  // namespace sluice::policy
