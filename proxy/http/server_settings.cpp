#include "proxy/http/server_settings.h"

#include <boost/url/authority_view.hpp>

#include "proxy/http/authority.h"
#include "proxy/http/client.h"
#include "proxy/paths.h"

namespace sluice::proxy {
namespace {

using http::host_of_authority;
using http::Origin;
using policy::Setting;

ListenAddress read_address(const Setting& setting) {
  if (auto address = parse_listen_address(setting.text())) return *std::move(address);
  setting.fail("expected an IP address and a port, such as 127.0.0.1:8750 or 0.0.0.0:8750, not `" + setting.text() +
               "`");
}

Origin read_origin(const Setting& setting, std::string_view allowed_path) {
  auto origin = http::origin_of(setting.text());
  if (origin && origin->path.ends_with('/')) origin->path.pop_back();
  if (!origin || (!origin->path.empty() && origin->path != allowed_path)) {
    setting.fail("expected a URL with no path, such as https://sluice.example.com, not `" + setting.text() + "`");
  }
  return *std::move(origin);
}

std::string read_host(const Setting& setting) {
  auto host = host_of_authority(setting.text());
  if (!host || host->contains('*')) {
    setting.fail("expected one host's name, such as sluice.example.com, not `" + setting.text() + "`");
  }
  return *std::move(host);
}

TlsFiles read_tls(const Setting& tls, const std::filesystem::path& folder) {
  TlsFiles files{.certificate = read_path(tls.at("certificate"), folder), .key = read_path(tls.at("key"), folder)};
  if (const auto authority = tls.find("client_ca")) files.client_ca = read_path(*authority, folder);
  return files;
}

ConnectionLimits read_limits(const Setting& section) {
  ConnectionLimits limits;
  if (const auto value = section.find("connections")) limits.connections = value->count();
  if (const auto value = section.find("header_bytes")) {
    limits.header_bytes = value->bytes();
    if (limits.header_bytes > 1'000'000) value->fail("at most 1MB is allowed");
  }
  if (const auto value = section.find("body_bytes")) limits.body_bytes = value->bytes();
  if (const auto value = section.find("transfer_time")) limits.transfer_time = value->duration();
  if (const auto value = section.find("idle_time")) limits.idle_time = value->duration();
  if (const auto value = section.find("session_idle_time")) limits.session_idle_time = value->duration();
  if (const auto value = section.find("drain_time")) limits.drain_time = value->duration();
  return limits;
}

}  // namespace

bool ListenAddress::is_loopback() const { return http::is_loopback_host(host); }

std::string ListenAddress::text() const {
  return (host.contains(':') ? '[' + host + ']' : host) + ':' + std::to_string(port);
}

std::optional<ListenAddress> parse_listen_address(std::string_view text) {
  const std::string whole = (text.contains(':') ? "" : ":") + std::string(text);
  const auto parsed = boost::urls::parse_authority(whole);
  if (!parsed || parsed->has_userinfo() || (parsed->port_number() == 0 && parsed->port() != "0")) return std::nullopt;
  const std::string host = host_of_authority(whole).value_or("localhost");
  if (host == "localhost") return ListenAddress{.port = parsed->port_number()};
  using boost::urls::host_type;
  if (parsed->host_type() != host_type::ipv4 && parsed->host_type() != host_type::ipv6) return std::nullopt;
  return ListenAddress{.host = host, .port = parsed->port_number()};
}

ServerSettings read_server_settings(const Setting& root, const std::filesystem::path& folder) {
  ServerSettings settings;
  const auto server = root.find("server");
  if (!server) return settings;
  if (const auto value = server->find("listen")) settings.listen = read_address(*value);
  if (const auto value = server->find("metrics_listen")) settings.metrics_listen = read_address(*value);
  if (const auto value = server->find("public_url")) {
    const Origin origin = read_origin(*value, "/mcp");
    if (!http::may_contact(origin.text)) value->fail("must start with https://, since callers send their tokens there");
    settings.public_url = origin.text;
    settings.allowed_hosts.push_back(origin.host);
    settings.allowed_origins.push_back(origin.text);
  }
  if (const auto list = server->find("allowed_hosts")) {
    for (const Setting& item : list->items()) settings.allowed_hosts.push_back(read_host(item));
  }
  if (const auto list = server->find("allowed_origins")) {
    for (const Setting& item : list->items()) settings.allowed_origins.push_back(read_origin(item, "").text);
  }
  if (const auto value = server->find("tls")) settings.tls = read_tls(*value, folder);
  if (const auto value = server->find("behind_tls_proxy")) settings.behind_tls_proxy = value->flag();
  if (const auto value = server->find("limits")) settings.limits = read_limits(*value);
  return settings;
}

}  // namespace sluice::proxy
