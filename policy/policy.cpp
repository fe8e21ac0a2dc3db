#include "policy/policy.h"

#include <ranges>

#include "grammar/text.h"
#include "policy/role.h"

namespace sluice::policy {
namespace {

template <typename Map>
typename Map::mapped_type lookup(const Map& map, std::string_view name) {
  const auto found = map.find(sql::lower_case(name));
  return found == map.end() ? nullptr : found->second;
}

template <typename Map>
typename Map::mapped_type require(const Map& map, const Setting& name, const std::string& what) {
  if (auto found = lookup(map, name.text())) return found;
  const auto known = std::ranges::to<std::vector<std::string_view>>(std::views::keys(map));
  const auto nearest = sql::nearest_spelling(name.text(), known);
  name.fail("there is no " + what + " `" + name.text() + "`" +
            (nearest ? "; did you mean `" + std::string(*nearest) + "`?" : ""));
}

template <typename Map, typename Value>
void add_once(Map& map, const Setting& entry, Value value) {
  if (!map.emplace(sql::lower_case(entry.key()), std::move(value)).second) {
    entry.fail("this name is already used above; letter case does not tell names apart");
  }
}

}  // namespace

Policy Policy::read(const Setting& root) {
  if (const Setting version = root.at("version"); version.text() != "1") {
    version.fail("this Sluice reads version 1, not `" + version.text() + "`");
  }
  Policy policy;
  const ToolDeclarations tools = read_tool_declarations(root);
  for (const Setting& role : root.entries_of("roles"))
    add_once(policy.roles_, role, std::make_shared<const Role>(read_role(role, tools)));
  for (const Setting& principal : root.entries_of("principals")) {
    const Setting listed = principal.at("roles");
    Access::Roles roles;
    for (const Setting& role : listed.items()) roles.push_back(require(policy.roles_, role, "role"));
    Attributes attributes;
    for (const Setting& attribute : principal.entries_of("attributes"))
      add_once(attributes, attribute, attribute.text());
    add_once(policy.principals_, principal,
             std::make_shared<const Access>(principal.key(), std::move(roles), std::move(attributes),
                                            Origin{listed.line()}));
  }
  if (const auto chosen = root.find("default_principal")) {
    policy.default_ = require(policy.principals_, *chosen, "principal");
  } else if (policy.principals_.size() == 1) {
    policy.default_ = policy.principals_.begin()->second;
  }
  return policy;
}

std::shared_ptr<const Access> Policy::find(std::string_view principal) const { return lookup(principals_, principal); }

std::vector<std::string> Policy::principals() const {
  std::vector<std::string> names;
  for (const auto& access : std::views::values(principals_)) names.push_back(access->principal());
  return names;
}

bool Policy::has_role(std::string_view role) const { return lookup(roles_, role) != nullptr; }

std::shared_ptr<const Access> Policy::access_for(std::string principal, std::span<const std::string> roles,
                                                 Attributes attributes, std::vector<std::string> groups) const {
  std::vector<std::shared_ptr<const Role>> known;
  for (const std::string& name : roles) {
    if (auto role = lookup(roles_, name)) known.push_back(std::move(role));
  }
  return std::make_shared<const Access>(std::move(principal), std::move(known), std::move(attributes),
                                        Origin{.groups = std::move(groups)});
}

}  // namespace sluice::policy
