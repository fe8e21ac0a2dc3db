#include <openssl/evp.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <cctype>
#include <charconv>

#include "grammar/text.h"
#include "proxy/crypto.h"
#include "proxy/embedded/kernels/kernel.h"
#include "proxy/embedded/values/cast.h"

namespace sluice::proxy::embedded {
namespace {

using A = const Arguments&;

std::string in_base(std::uint64_t number, std::int64_t base) {
  std::array<char, 64> buffer;
  return sql::ascii_upper_case(
      {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), number, static_cast<int>(base)).ptr});
}

Value conv(A a) {
  const std::int64_t from = a.whole(1), to = std::abs(a.whole(2));
  std::string_view text = trimmed(a.text(0));
  if (text.empty() || std::min(from, to) < 2 || std::max(from, to) > 36) return {};
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  std::uint64_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number, static_cast<int>(from)).ec ==
      std::errc::result_out_of_range) {
    throw SqlError("ARITHMETIC_OVERFLOW", "The number in conv does not fit 64 bits.");
  }
  const bool is_huge = number >> 63 != 0;
  if (a.whole(2) < 0) return (negative || is_huge ? "-" : "") + in_base(is_huge ? -number : number, to);
  return in_base(!negative ? number : is_huge ? ~std::uint64_t{0} : -number, to);
}

Value unbase64(A a) {
  std::string text = a.text(0);
  std::erase_if(text, [](unsigned char letter) {
    return std::isalnum(letter) == 0 && letter != '+' && letter != '/' && letter != '=';
  });
  const std::size_t letters = std::min(text.find('='), text.size());
  if (letters % 4 == 1 || (letters != text.size() && (text.size() != (letters + 3) / 4 * 4 || text.back() != '='))) {
    throw SqlError("CONVERSION_INVALID_INPUT", "The text is not valid Base64.");
  }
  text.resize((letters + 3) / 4 * 4, '=');
  std::string bytes(text.size(), '\0');
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()), reinterpret_cast<const unsigned char*>(text.data()),
                  static_cast<int>(text.size()));
  return bytes.substr(0, letters * 3 / 4);
}

// In lines of 76 characters, as MIME has it.
Value base64(A a) {
  constexpr std::size_t line_bytes = 57;
  std::string out;
  for (std::size_t at = 0; at < a.text(0).size(); at += line_bytes) {
    out += (at == 0 ? "" : "\r\n") + base64_of(std::string_view(a.text(0)).substr(at, line_bytes));
  }
  return out;
}

Value recode(A a) {
  const std::string charset = sql::ascii_upper_case(a.text(1));
  const bool is_ascii = std::ranges::all_of(a.text(0), [](char byte) { return (byte & 0x80) == 0; });
  if (charset != "UTF-8" && !(is_ascii && (charset == "US-ASCII" || charset == "ISO-8859-1")))
    throw Unsupported("a character set other than UTF-8");
  return text_of(a[0], a.types[0]);
}

Value sha2(A a) {
  const std::int64_t bits = a.whole(1);
  if (bits == 0 || bits == 256) return sha256_hex(a.text(0));
  if (bits != 224 && bits != 384 && bits != 512) return {};
  std::string digest(static_cast<std::size_t>(bits / 8), '\0');
  if (EVP_Q_digest(nullptr, ("SHA" + std::to_string(bits)).c_str(), nullptr, a.text(0).data(), a.text(0).size(),
                   reinterpret_cast<unsigned char*>(digest.data()), nullptr) != 1) {
    throw std::runtime_error("OpenSSL has no such digest.");
  }
  return to_hex(digest);
}

Value crc32(A a) {
  boost::crc_32_type sum;
  sum.process_bytes(a.text(0).data(), a.text(0).size());
  return sum.checksum();
}

constexpr NamedKernel kernels[] = {
    {"hex", [](A a) -> Value { return hex_of(a.text(0)); }},
    {"hex_number", [](A a) -> Value { return in_base(static_cast<std::uint64_t>(a.whole(0)), 16); }},
    {"bin", [](A a) -> Value { return in_base(static_cast<std::uint64_t>(a.whole(0)), 2); }},
    {"unhex",
     [](A a) {
       return from_hex(a.text(0)).transform([](const std::string& bytes) { return Value(bytes); }).value_or(Value());
     }},
    {"conv", conv},
    {"base64", base64},
    {"unbase64", unbase64},
    {"encode", recode},
    {"decode", recode},
    {"sha2", sha2},
    {"crc32", crc32},
};

}  // namespace

std::span<const NamedKernel> encoding_kernels() { return kernels; }

}  // namespace sluice::proxy::embedded
