// The stored format of the audit log, version 1. A folder holds one chain, in files audit-000001.jsonl and on.
// Each line is one JSON object:
//   {"v":1,"seq":7,"time":"...","event":"...", ... ,"key":"<id>","prev":"<the last line's mac>","mac":"<hex>"}
// where `mac` is the HMAC-SHA-256 of all the line's bytes before `,"mac":`.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proxy/crypto.h"

namespace sluice::proxy {

class Record;

// The last record of a chain.
struct Head {
  std::uint64_t seq = 0;
  std::string mac = std::string(64, '0');

  bool operator==(const Head&) const = default;
};
std::string to_text(const Head& head);  // "<seq>:<mac>"
std::optional<Head> parse_head(std::string_view text);

// What ties a line into the chain. It points into the line.
struct Link {
  std::uint64_t seq = 0;
  std::string_view time, event, key, prev, mac;
  std::string_view signed_part;
};
// Absent unless the line starts and ends as a record does. It checks no signature.
std::optional<Link> parse_link(std::string_view line);

// The last record of every file but the newest.
inline constexpr std::string_view rotation_event = "rotation";
// Says that the records up to its `last_seq` are deleted.
inline constexpr std::string_view retention_event = "retention";
// Stands where a line was torn by a crash.
inline constexpr std::string_view recovery_event = "recovery";

// For one thread at a time.
class ChainKey {
 public:
  explicit ChainKey(std::string_view key);

  const std::string& id() const { return id_; }
  bool has_signed(const Link& link) { return is_same_secret(hmac_.hex(link.signed_part), link.mac); }
  // Appends the record's line to `lines`, and moves the head on to it.
  void sign(const Record& record, std::string_view time, Head& head, std::string& lines);

 private:
  Hmac hmac_;
  std::string id_;
};

// "2026-01-31T09:30:00.123456Z", so that times sort as text.
std::string record_time(std::chrono::system_clock::time_point time);
std::chrono::system_clock::time_point parse_record_time(std::string_view text);

std::filesystem::path chain_file(const std::filesystem::path& folder, std::uint64_t number);
std::optional<std::uint64_t> chain_file_number(const std::filesystem::path& file);
// The numbers of the chain's files, in order.
std::vector<std::uint64_t> chain_files(const std::filesystem::path& folder);

}  // namespace sluice::proxy
