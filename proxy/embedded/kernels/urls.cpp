// URLs as Java reads them: by RFC 2396, which differs from today's rules on hosts, brackets and letters beyond ASCII.
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <boost/url/ipv4_address.hpp>
#include <boost/url/ipv6_address.hpp>
#include <cctype>
#include <map>
#include <ranges>

#include "proxy/embedded/kernels/kernel.h"
#include "proxy/embedded/values/calendar.h"
#include "proxy/embedded/values/cast.h"

namespace sluice::proxy::embedded {
namespace {

using A = const Arguments&;
using Parts = std::map<std::string_view, std::string_view>;
constexpr std::size_t nowhere = std::string_view::npos;

Value url_encode(A a) {
  return joined(a.text(0), "", [](const char& byte) {
    if (std::isalnum(static_cast<unsigned char>(byte)) != 0 || std::string_view(".-*_").contains(byte))
      return std::string(1, byte);
    return byte == ' ' ? "+" : '%' + hex_of({&byte, 1});
  });
}

Value url_decode(A a) {
  std::string out;
  for (std::string_view rest = a.text(0); !rest.empty(); rest.remove_prefix(rest[0] == '%' ? 3 : 1)) {
    const auto byte = rest[0] != '%'    ? std::string(1, rest[0] == '+' ? ' ' : rest[0])
                      : rest.size() < 3 ? std::nullopt
                                        : from_hex(rest.substr(1, 2));
    if (!byte) throw SqlError("CANNOT_DECODE_URL", "The text is not URL-encoded.");
    out += *byte;
  }
  return text_of(out, Kind::binary);
}

bool is_word(std::string_view text, std::string_view marks) {
  return !text.empty() && std::ranges::all_of(text, [&](char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 || marks.contains(byte);
  });
}

bool starts_with_letter(std::string_view word) { return std::isalpha(static_cast<unsigned char>(word.front())) != 0; }

bool has_legal_characters(std::string_view url) {
  for (std::size_t at = url.find('%'); at != nowhere; at = url.find('%', at + 1)) {
    if (url.size() - at < 3 || !from_hex(url.substr(at + 1, 2))) return false;
  }
  const auto units = icu::UnicodeString::fromUTF8(url);
  const auto is_odd = [](char16_t unit) { return u_isISOControl(unit) != 0 || u_isJavaSpaceChar(unit) != 0; };
  return url.find_first_of("\"<>\\^`{|}") == nowhere && std::ranges::count(url, '#') < 2 &&
         std::ranges::none_of(std::u16string_view(units), is_odd);
}

bool is_host(std::string_view host) {
  if (host.starts_with('['))
    return host.ends_with(']') && boost::urls::parse_ipv6_address(host.substr(1, host.size() - 2));
  if (boost::urls::parse_ipv4_address(host)) return true;
  if (host.ends_with('.')) host.remove_suffix(1);
  const auto is_label = [](const auto& piece) {
    const std::string_view label(piece);
    return is_word(label, "-") && !label.starts_with('-') && !label.ends_with('-');
  };
  if (host.empty() || !std::ranges::all_of(std::views::split(host, '.'), is_label)) return false;
  if (!host.contains('.') || starts_with_letter(host.substr(host.rfind('.') + 1))) return true;
  if (host.starts_with('0') || host.contains(".0")) throw Unsupported("a URL whose address has leading zeros");
  return false;
}

// An authority that is no [user@]host[:port] is valid, but has no parts.
bool read_authority(std::string_view authority, Parts& parts) {
  if (!authority.empty()) parts["AUTHORITY"] = authority;
  const std::size_t at = authority.find('@');
  const std::string_view server = authority.substr(at + 1);
  const std::string_view host = server.substr(0, server.find(':', server.starts_with('[') ? server.find(']') : 0));
  const std::string_view port = server.substr(std::min(host.size() + 1, server.size()));
  if (!is_host(host) || port.size() > 9 || port.find_first_not_of("0123456789") != nowhere)
    return authority.find_first_of("[]") == nowhere;
  parts["HOST"] = host;
  if (at != nowhere) parts["USERINFO"] = authority.substr(0, at);
  return at == nowhere || parts["USERINFO"].find_first_of("[]") == nowhere;
}

std::optional<Parts> parts_of(std::string_view url) {
  if (!has_legal_characters(url)) return std::nullopt;
  Parts parts;
  if (url.contains('#')) parts["REF"] = url.substr(url.find('#') + 1);
  Scanner in{url.substr(0, url.find('#'))};
  const auto take_until = [&](std::string_view ends) {
    const std::string_view piece = in.rest.substr(0, in.rest.find_first_of(ends));
    in.take(piece);
    return piece;
  };
  if (in.rest.find(':') < in.rest.find_first_of("/?")) {
    const std::string_view scheme = parts["PROTOCOL"] = take_until(":");
    if (!is_word(scheme, "+-.") || !starts_with_letter(scheme) || !in.take(":") || in.rest.empty()) return std::nullopt;
    if (!in.rest.starts_with('/')) return parts;
  }
  if (in.take("//") && ((in.rest.empty() && !parts.contains("REF")) || !read_authority(take_until("/?"), parts)))
    return std::nullopt;
  parts["FILE"] = in.rest;
  parts["PATH"] = take_until("?");
  if (parts["PATH"].find_first_of("[]") != nowhere) return std::nullopt;
  if (in.take("?")) parts["QUERY"] = in.rest;
  return parts;
}

Value parse_url(A a) {
  if (a.size() == 3 && a.text(1) != "QUERY") return {};
  const auto parts = parts_of(a.text(0));
  if (!parts) {
    throw SqlError("INVALID_URL", "The URL '" + shortened(a.text(0), 200) +
                                      "' is not valid. Use `try_parse_url` to get NULL instead.");
  }
  const auto part = parts->find(a.text(1));
  if (part == parts->end()) return {};
  if (a.size() == 2) return part->second;
  if (a.text(2).find_first_of("\\^$.|?*+()[{&") != nowhere) throw Unsupported("a pattern as the key of parse_url");
  for (const auto parameter : std::views::split(part->second, '&')) {
    if (Scanner in{std::string_view(parameter)}; in.take(a.text(2)) && in.take("=")) return in.rest;
  }
  return {};
}

constexpr NamedKernel kernels[] = {{"url_encode", url_encode}, {"url_decode", url_decode}, {"parse_url", parse_url}};

}  // namespace

std::span<const NamedKernel> url_kernels() { return kernels; }

}  // namespace sluice::proxy::embedded
