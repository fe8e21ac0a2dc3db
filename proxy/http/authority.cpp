#include "proxy/http/authority.h"

#include <boost/asio/ip/address.hpp>
#include <boost/url/authority_view.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

#include "grammar/text.h"

namespace sluice::proxy::http {

std::optional<std::string> host_of_authority(std::string_view authority) {
  const auto parsed = boost::urls::parse_authority(authority);
  if (!parsed || parsed->has_userinfo() || parsed->encoded_host().empty()) return std::nullopt;
  return sql::lower_case(std::string_view(parsed->encoded_host_address()));
}

std::optional<Origin> origin_of(std::string_view url) {
  const auto parsed = boost::urls::parse_uri(url);
  if (!parsed || parsed->has_query() || parsed->has_fragment()) return std::nullopt;
  const bool secure = parsed->scheme_id() == boost::urls::scheme::https;
  auto host = host_of_authority(std::string_view(parsed->encoded_authority()));
  if (!host || (!secure && parsed->scheme_id() != boost::urls::scheme::http)) return std::nullopt;
  boost::urls::url origin(*parsed);
  if (origin.port() == (secure ? "443" : "80")) origin.remove_port();
  return Origin{.text = sql::lower_case(std::string_view(origin.encoded_origin())),
                .host = *std::move(host),
                .path = parsed->path()};
}

bool is_ip_address(const std::string& host) {
  boost::system::error_code error;
  boost::asio::ip::make_address(host, error);
  return !error;
}

bool is_loopback_host(const std::string& host) {
  return host == "localhost" || (is_ip_address(host) && boost::asio::ip::make_address(host).is_loopback());
}

}  // namespace sluice::proxy::http
