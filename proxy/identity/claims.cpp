#include "proxy/identity/claims.h"

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <ranges>

namespace sluice::proxy {
namespace {

namespace json = boost::json;
using Kind = Rejection::Kind;
using Words = std::vector<std::string>;

// A provider's clock may run ahead of this one. Expiry gets no such allowance.
constexpr double clock_lead_seconds = 60;

// A name with dots is first taken whole, as in "https://example.com/roles", then as a path, as in "realm_access.roles".
const json::value* find_claim(const json::object& claims, std::string_view name) {
  if (const json::value* whole = claims.if_contains(name)) return whole;
  const std::size_t dot = name.find('.');
  const json::value* outer = dot != std::string_view::npos ? claims.if_contains(name.substr(0, dot)) : nullptr;
  return outer != nullptr && outer->is_object() ? find_claim(outer->get_object(), name.substr(dot + 1)) : nullptr;
}

std::optional<std::string> text_of(const json::object& claims, std::string_view name) {
  const json::value* value = find_claim(claims, name);
  if (value == nullptr || value->is_structured() || value->is_null() || value->is_double()) return std::nullopt;
  return value->is_string() ? std::string(value->get_string()) : json::serialize(*value);
}

// Only scopes are split at spaces: a group called "Not Admins" is not "Admins".
Words words_of(const json::object& claims, std::string_view name) {
  Words words;
  const json::value* value = find_claim(claims, name);
  if (value == nullptr) return words;
  if (value->is_array()) {
    for (const json::value& item : value->get_array()) {
      if (item.is_string()) words.emplace_back(item.get_string());
    }
  } else if (value->is_string() && (name == "scope" || name == "scp")) {
    for (const auto word : std::views::split(value->get_string(), ' ')) words.emplace_back(word.begin(), word.end());
  } else if (value->is_string()) {
    words.emplace_back(value->get_string());
  }
  return words;
}

std::expected<std::chrono::sys_seconds, Rejection> check_times(const json::object& claims,
                                                               std::chrono::sys_seconds now) {
  const auto seconds = static_cast<double>(now.time_since_epoch().count());
  const json::value* expiry = claims.if_contains("exp");
  if (expiry == nullptr || !expiry->is_number()) return bad_token("claims", "The token has no expiry.");
  if (expiry->to_number<double>() <= seconds) return bad_token("expired", "The token has expired.");
  const json::value* start = claims.if_contains("nbf");
  if (start != nullptr && (!start->is_number() || start->to_number<double>() > seconds + clock_lead_seconds)) {
    return bad_token("not_yet_valid", "The token is not valid yet.");
  }
  constexpr double far_future = 1e11;
  return std::chrono::sys_seconds(
      std::chrono::seconds(static_cast<std::int64_t>(std::min(expiry->to_number<double>(), far_future))));
}

bool has_scopes(const json::object& claims, const Words& needed) {
  const Words held = words_of(claims, claims.contains("scope") ? "scope" : "scp");
  return std::ranges::all_of(needed, [&](const std::string& scope) { return std::ranges::contains(held, scope); });
}

std::expected<std::string, Rejection> subject_of(const json::object& claims, const std::string& claim) {
  std::string subject = text_of(claims, claim).value_or("");
  const auto is_control = [](unsigned char c) { return c < ' ' || c == 0x7F; };
  if (subject.empty() || subject.size() > 255 || std::ranges::any_of(subject, is_control)) {
    return bad_token("claims", "The token has no usable `" + claim + "` claim.");
  }
  if (claim == "email" && text_of(claims, "email_verified") == "false") {
    return bad_token("claims", "The token's email address is not verified.");
  }
  return subject;
}

// The values of the roles claim that give a role.
Words groups_of(const json::object& claims, const OidcProvider& provider, const policy::Policy& policy) {
  Words groups = provider.roles_claim.empty() ? Words() : words_of(claims, provider.roles_claim);
  std::erase_if(groups, [&](const std::string& group) { return provider.roles_for({&group, 1}, policy).empty(); });
  return groups;
}

}  // namespace

std::expected<TokenGrant, Rejection> grant_for(const json::object& claims, const OidcProvider& provider,
                                               const policy::Policy& policy, std::chrono::sys_seconds now) {
  const auto expires = check_times(claims, now);
  if (!expires) return std::unexpected(expires.error());
  if (std::ranges::find_first_of(provider.audiences, words_of(claims, "aud")) == provider.audiences.end()) {
    return bad_token("audience", "The token was issued for another audience.");
  }
  if (!has_scopes(claims, provider.scopes)) {
    return std::unexpected(Rejection{Kind::lacks_scope, "scope", "The token lacks a scope that is needed."});
  }
  const auto subject = subject_of(claims, provider.principal_claim);
  if (!subject) return std::unexpected(subject.error());
  if (const auto listed = provider.subjects.find(*subject); listed != provider.subjects.end()) {
    return TokenGrant{listed->second, *expires};
  }

  const Words groups = groups_of(claims, provider, policy);
  const Words roles = provider.roles_for(groups, policy);
  if (roles.empty()) return std::unexpected(Rejection{Kind::no_rights, "no_role", "The token grants no role."});
  policy::Attributes attributes;
  for (const auto& [attribute, claim] : provider.attribute_claims) {
    if (auto value = text_of(claims, claim)) attributes.emplace(attribute, *std::move(value));
  }
  return TokenGrant{policy.access_for(provider.name + ':' + *subject, roles, std::move(attributes), groups), *expires};
}

}  // namespace sluice::proxy
