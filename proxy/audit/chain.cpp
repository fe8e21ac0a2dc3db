#include "proxy/audit/chain.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <ctime>

#include "proxy/audit/record.h"
#include "proxy/plain_text.h"

namespace sluice::proxy {
namespace {

constexpr std::size_t mac_size = 64;
constexpr std::size_t key_id_size = 8;
constexpr std::string_view file_prefix = "audit-";
constexpr std::string_view line_start = R"({"v":1,"seq":)";
constexpr std::string_view time_start = R"(,"time":")";
constexpr std::string_view key_start = R"(,"key":")";
constexpr std::string_view prev_start = R"(,"prev":")";
constexpr std::string_view mac_start = R"(,"mac":")";

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_number(std::string_view& text, std::uint64_t& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc();
}

bool take_first_field(std::string_view& text, std::string_view start, std::string_view& value) {
  if (!take(text, start)) return false;
  value = text.substr(0, text.find('"'));
  text.remove_prefix(value.size());
  return take(text, "\"");
}

bool take_last_field(std::string_view& text, std::string_view start, std::size_t size, std::string_view& value) {
  const std::size_t whole = start.size() + size + 1;
  if (text.size() < whole) return false;
  std::string_view field = text.substr(text.size() - whole);
  text.remove_suffix(whole);
  return take_first_field(field, start, value) && field.empty();
}

}  // namespace

std::string to_text(const Head& head) { return std::to_string(head.seq) + ':' + head.mac; }

std::optional<Head> parse_head(std::string_view text) {
  Head head;
  if (!take_number(text, head.seq) || !take(text, ":") || text.size() != mac_size) return std::nullopt;
  head.mac = text;
  return head;
}

std::optional<Link> parse_link(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (!line.ends_with('}')) return std::nullopt;
  line.remove_suffix(1);
  Link link;
  if (!take_last_field(line, mac_start, mac_size, link.mac)) return std::nullopt;
  link.signed_part = line;
  const bool is_record = take_last_field(line, prev_start, mac_size, link.prev) &&
                         take_last_field(line, key_start, key_id_size, link.key) && take(line, line_start) &&
                         take_number(line, link.seq) && take_first_field(line, time_start, link.time) &&
                         take_first_field(line, R"(,"event":")", link.event);
  return is_record ? std::optional(link) : std::nullopt;
}

ChainKey::ChainKey(std::string_view key) : hmac_(key), id_(hmac_.hex("key id").substr(0, key_id_size)) {}

void ChainKey::sign(const Record& record, std::string_view time, Head& head, std::string& lines) {
  const std::size_t start = lines.size();
  lines.append(line_start).append(std::to_string(++head.seq)).append(time_start).append(time).append("\",");
  lines.append(plain_text(record.members()));
  lines.append(key_start).append(id_).append("\"").append(prev_start).append(head.mac).append("\"");
  head.mac = hmac_.hex(std::string_view(lines).substr(start));
  lines.append(mac_start).append(head.mac).append("\"}\n");
}

std::string record_time(std::chrono::system_clock::time_point time) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  const std::time_t whole = std::chrono::system_clock::to_time_t(seconds);
  std::tm parts{};
  gmtime_r(&whole, &parts);
  std::array<char, 48> text{};
  const std::size_t size = std::strftime(text.data(), text.size(), "%FT%T", &parts);
  const auto microseconds = static_cast<int>((time - seconds) / std::chrono::microseconds(1));
  std::snprintf(text.data() + size, text.size() - size, ".%06dZ", microseconds);
  return text.data();
}

std::chrono::system_clock::time_point parse_record_time(std::string_view text) {
  const std::string terminated(text);
  std::tm parts{};
  const char* fraction = strptime(terminated.c_str(), "%Y-%m-%dT%H:%M:%S.", &parts);
  std::string_view rest = fraction != nullptr ? fraction : "";
  std::uint64_t microseconds = 0;
  if (!take_number(rest, microseconds)) return {};
  return std::chrono::system_clock::from_time_t(timegm(&parts)) + std::chrono::microseconds(microseconds % 1'000'000);
}

std::filesystem::path chain_file(const std::filesystem::path& folder, std::uint64_t number) {
  constexpr std::size_t width = 6;
  const std::string digits = std::to_string(number);
  const std::string zeros(width - std::min(width, digits.size()), '0');
  return folder / (std::string(file_prefix) + zeros + digits + ".jsonl");
}

std::optional<std::uint64_t> chain_file_number(const std::filesystem::path& file) {
  const std::string name = file.filename();
  std::string_view rest = name;
  std::uint64_t number = 0;
  const bool is_in_chain = take(rest, file_prefix) && take_number(rest, number) && chain_file({}, number) == name;
  return is_in_chain ? std::optional(number) : std::nullopt;
}

std::vector<std::uint64_t> chain_files(const std::filesystem::path& folder) {
  std::vector<std::uint64_t> numbers;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (const auto number = chain_file_number(entry.path())) numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

}  // namespace sluice::proxy
