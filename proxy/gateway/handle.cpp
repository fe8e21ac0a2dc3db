#include "proxy/gateway/handle.h"

#include <jwt-cpp/base.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>
#include <boost/json/value_to.hpp>

#include "policy/decision.h"
#include "policy/role.h"
#include "proxy/crypto.h"

namespace sluice::proxy {
namespace {

namespace json = boost::json;
using Base64 = jwt::alphabet::base64url;

// A handle is "h1.<the fields as a JSON array, in base64url>.<signature>". Models copy it, so it is kept short.
constexpr std::string_view prefix = "h1.";
constexpr std::size_t signature_size = 32;
constexpr std::size_t terms_size = 16;

std::string signature(std::string_view body, std::string_view principal, std::string_view key) {
  return Hmac(key).hex(sha256_hex(principal) + std::string(body)).substr(0, signature_size);
}

json::array terms_for(const policy::Access& access, const std::string& name) {
  const auto object = policy::resolve_table_name(name, {});
  if (!object || !name.contains('.')) return {access.may_call_builtin(name)};
  json::array terms{access.may_read(*object), access.may_call(*object), access.trusts(*object)};
  const auto add_sql = [&](const policy::PolicySql& sql) {
    terms.emplace_back(sql.text);
    for (const std::string& attribute : sql.attributes) {
      const auto found = access.attributes().find(attribute);
      terms.push_back(found != access.attributes().end() ? json::value(found->second) : json::value());
    }
  };
  for (const policy::Mask* mask : access.masks_on(*object)) {
    terms.push_back(json::array{mask->column, policy::name_of(mask->kind)});
    add_sql(mask->expression);
  }
  for (const policy::RowFilter* filter : access.filters_on(*object)) add_sql(filter->condition);
  return terms;
}

}  // namespace

std::string terms_under(const policy::Access& access, const Handle& handle) {
  json::array terms;
  terms.emplace_back(access.may_read_history());
  terms.push_back(json::value_from(access.path_prefixes()));
  for (const auto* names : {&handle.tables, &handle.reached, &handle.functions}) {
    for (const std::string& name : *names) terms.push_back(terms_for(access, name));
  }
  return sha256_hex(json::serialize(terms)).substr(0, terms_size);
}

std::string sign(const Handle& handle, std::string_view principal, std::string_view key) {
  json::array fields{handle.audit_id,
                     handle.statement_id,
                     handle.deadline.time_since_epoch().count(),
                     json::value_from(handle.tables),
                     json::value_from(handle.reached),
                     json::value_from(handle.functions),
                     json::value_from(handle.notes),
                     handle.terms};
  const CallerLimits& limits = handle.limits;
  if (limits.rows != CallerLimits().rows || limits.bytes != CallerLimits().bytes || limits.refuses_cut) {
    fields.push_back(json::array{limits.rows, limits.bytes, limits.refuses_cut});
  }
  const std::string body =
      std::string(prefix) + jwt::base::trim<Base64>(jwt::base::encode<Base64>(json::serialize(fields)));
  return body + '.' + signature(body, principal, key);
}

std::optional<Handle> read_handle(std::string_view text, std::string_view principal, std::string_view key) {
  const std::string_view body = text.substr(0, text.rfind('.'));
  if (!body.starts_with(prefix) || body.size() == text.size() ||
      !is_same_secret(text.substr(body.size() + 1), signature(body, principal, key))) {
    return std::nullopt;
  }
  const std::string encoded(body.substr(prefix.size()));
  const json::value fields = json::parse(jwt::base::decode<Base64>(jwt::base::pad<Base64>(encoded)));
  const auto text_at = [&](std::size_t place) { return std::string(fields.at(place).as_string()); };
  const auto list_at = [&](std::size_t place) { return json::value_to<std::vector<std::string>>(fields.at(place)); };
  CallerLimits limits;
  if (const json::value* asked = fields.as_array().if_contains(8)) {
    limits = {.rows = asked->at(0).to_number<std::uint64_t>(),
              .bytes = asked->at(1).to_number<std::uint64_t>(),
              .refuses_cut = asked->at(2).as_bool()};
  }
  return Handle{.audit_id = text_at(0),
                .statement_id = text_at(1),
                .deadline = std::chrono::sys_seconds(std::chrono::seconds(fields.at(2).as_int64())),
                .tables = list_at(3),
                .reached = list_at(4),
                .functions = list_at(5),
                .notes = list_at(6),
                .terms = text_at(7),
                .limits = limits};
}

}  // namespace sluice::proxy
