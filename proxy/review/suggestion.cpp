#include "proxy/review/suggestion.h"

#include <algorithm>
#include <ranges>
#include <span>

#include "grammar/text.h"
#include "proxy/identity/identity_settings.h"
#include "proxy/review/needs.h"
#include "proxy/settings.h"

namespace sluice::proxy::review {
namespace {

namespace json = boost::json;

json::value tree_of(const policy::Setting& setting) {
  if (setting.is_text()) return json::string(setting.text());
  if (setting.is_list()) {
    json::array items;
    for (const policy::Setting& item : setting.items()) items.push_back(tree_of(item));
    return items;
  }
  if (!setting.is_mapping()) return nullptr;
  json::object entries;
  for (const policy::Setting& entry : setting.entries()) entries[entry.key()] = tree_of(entry);
  return entries;
}

json::object& mapping_at(json::object& parent, std::string_view key) {
  json::value& value = parent[key];
  return value.is_object() ? value.get_object() : value.emplace_object();
}

using Grants = std::map<std::string_view, std::set<std::string>>;

// The grants, and then what `today` restricts.
json::object role_with(const Grants& grants, const json::value& today) {
  json::object role;
  for (const std::string_view key :
       {"tables.allow", "tables.write", "tables.deny", "system_tables", "files", "functions.allow", "functions.deny",
        "trusted", "history", "columns", "rows", "tools", "limits"}) {
    const bool restricts = key.ends_with(".deny") || key == "columns" || key == "rows" || key == "limits";
    const std::size_t dot = key.find('.');
    json::value value;
    if (restricts) {
      std::string pointer = '/' + std::string(key);
      std::ranges::replace(pointer, '.', '/');
      if (const auto found = today.try_at_pointer(pointer)) value = *found;
    } else if (const auto granted = grants.find(key); granted != grants.end()) {
      value = key == "history" ? json::value("true") : json::array(granted->second.begin(), granted->second.end());
    } else if (key == "tools") {
      value.emplace_array();  // Without the key it would have the default tools.
    }
    if (!value.is_null())
      (dot == std::string_view::npos ? role : mapping_at(role, key.substr(0, dot)))[key.substr(dot + 1)] =
          std::move(value);
  }
  return role;
}

// A role that one principal holds is narrowed in place. A shared one would hand each holder what the others used, so
// there each gets a role of its own beside it. Callers from an identity provider can only be told apart by their roles.
class Drafter {
 public:
  Drafter(const Settings& settings, json::object& file) : settings_(settings), file_(file) {
    for (const std::string& name : settings.policy.principals()) {
      for (const std::string& role : settings.policy.find(name)->role_names()) ++holders_[role];
    }
    for (const OidcProvider& provider : settings.identity->providers) {
      if (!provider.role_map) {
        any_role_is_claimable_ = any_role_is_claimable_ || !provider.roles_claim.empty();
        continue;
      }
      for (const std::string& role : std::views::values(*provider.role_map) | std::views::join)
        claimable_.insert(sql::lower_case(role));
    }
  }

  void grant(const std::string& principal, const std::set<Need>& needs) {
    const bool is_listed = settings_.policy.find(principal) != nullptr;
    for (const Need& need : needs) {
      const bool is_shared = holders_[need.from] > 1 || is_claimable(need.from);
      (is_listed && is_shared ? own_[principal] : in_place_[need.from])[need.key].insert(need.text);
    }
  }

  void write(std::vector<std::string>& notes) {
    json::array old_names;
    for (auto& [name, role] : mapping_at(file_, "roles")) {
      old_names.emplace_back(name);
      const std::string lower = sql::lower_case(name);
      if (is_claimable(lower) && in_place_.contains(lower) && holders_[lower] > 0)
        stand_ins_[lower] = add_role(std::string(name) + "-restrictions", role_with({}, role));
      role = role_with(in_place_[lower], role);
    }
    for (auto& [name, principal] : mapping_at(file_, "principals")) rewrite_roles(name, principal.at("roles"));
    for (auto& [name, role] : added_) mapping_at(file_, "roles")[name] = std::move(role);
    if (any_role_is_claimable_ && !added_.empty()) {
      map_old_roles(old_names);
      notes.emplace_back("A `role_map` was added, so that no token can claim a new role. Letter case matters in it.");
    }
  }

 private:
  bool is_claimable(const std::string& role) const { return any_role_is_claimable_ || claimable_.contains(role); }

  std::string add_role(const std::string& wanted, json::object role) {
    std::string name = sql::lower_case(wanted);
    while (settings_.policy.has_role(name) || added_.contains(name)) name += '_';
    added_[name] = std::move(role);
    return name;
  }

  void rewrite_roles(const std::string& principal, json::value& roles) {
    if (!roles.is_array()) roles = json::array(1, roles);
    for (json::value& role : roles.get_array()) {
      const auto other = stand_ins_.find(sql::lower_case(role.as_string()));
      if (other != stand_ins_.end()) role = other->second;
    }
    if (own_.contains(principal))
      roles.get_array().emplace_back(add_role(principal + "-uses", role_with(own_[principal], nullptr)));
  }

  void map_old_roles(const json::array& names) {
    json::value& oidc = file_["oidc"];
    for (json::value& section : oidc.is_array() ? std::span(oidc.get_array()) : std::span(&oidc, 1)) {
      const auto claim = section.try_at_pointer("/claims/roles");
      if (!claim || claim->is_null() || !section.get_object()["role_map"].is_null()) continue;
      json::object& map = mapping_at(section.get_object(), "role_map");
      for (const json::value& name : names) map[name.get_string()] = json::array(1, name);
    }
  }

  const Settings& settings_;
  json::object& file_;
  std::map<std::string, std::size_t> holders_;
  std::set<std::string> claimable_;
  bool any_role_is_claimable_ = false;

  std::map<std::string, Grants> in_place_;        // By role.
  std::map<std::string, Grants> own_;             // By principal.
  std::map<std::string, std::string> stand_ins_;  // For listed holders of a role that now grants to claimed ones.
  json::object added_;
};

std::string idle_note(const std::vector<std::string>& idle) {
  constexpr std::size_t most_named = 10;
  return "These had no allowed calls, and are allowed nothing: " +
         joined(std::ranges::to<std::vector>(idle | std::views::take(most_named))) +
         (idle.size() > most_named ? " and " + std::to_string(idle.size() - most_named) + " more." : ".");
}

}  // namespace

Suggestion suggest(const Traffic& traffic, const Settings& settings, const policy::Setting& root) {
  Suggestion suggestion{.file = tree_of(root)};
  std::map<std::string, std::map<std::vector<std::string>, Usage>> usages;  // By principal and roles.
  std::uint64_t refused = 0;
  std::uint64_t unsure = 0;
  suggestion.totals = replay(traffic, settings, [&](const PastStep& past, const Retrial& retrial, std::uint64_t count) {
    if (!past.rule.empty()) return;
    const Verdict verdict = retrial.trial.verdict;
    if (verdict == Verdict::deny) refused += count;
    if (verdict == Verdict::undetermined || (verdict == Verdict::allow && retrial.hides_names)) unsure += count;
    if (verdict == Verdict::deny || !retrial.access) return;
    const auto& access = retrial.access;
    usages[access->principal()].try_emplace(access->role_names(), access).first->second.add(past, retrial);
  });

  json::object& file = suggestion.file.as_object();
  file.stable_erase("shadow");
  Drafter drafter(settings, file);
  for (const auto& [principal, by_roles] : usages) {
    for (const Usage& usage : std::views::values(by_roles)) drafter.grant(principal, usage.needs());
  }
  std::vector<std::string>& notes = suggestion.notes;
  drafter.write(notes);

  std::vector<std::string> idle = settings.policy.principals();
  std::erase_if(idle, [&](const std::string& principal) { return usages.contains(principal); });
  if (!idle.empty()) notes.push_back(idle_note(idle));
  if (refused > 0)
    notes.push_back(
        "Records that were allowed, but that today's file refuses, grant nothing: " + std::to_string(refused) + '.');
  if (unsure > 0) {
    notes.push_back("Records that say too little to be judged in full keep what they may have used: " +
                    std::to_string(unsure) + '.');
  }
  return suggestion;
}

}  // namespace sluice::proxy::review
