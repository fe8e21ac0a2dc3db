#include "proxy/audit/verify.h"

#include <algorithm>
#include <boost/json/parse.hpp>
#include <map>
#include <set>

namespace sluice::proxy {
namespace {

namespace fs = std::filesystem;
using std::to_string;

constexpr std::size_t most_sentences = 100;

std::string file_name(std::uint64_t number) { return chain_file({}, number).string(); }
std::string place_of(const LogLine& line) { return file_name(line.file) + ':' + to_string(line.number); }

std::string records(std::uint64_t first, std::uint64_t last) {
  if (first == last) return "record " + to_string(first) + " is";
  return "records " + to_string(first) + " to " + to_string(last) + " are";
}

class Verifier {
 public:
  Verifier(const LogReader& log, std::span<const std::string> keys, std::span<const Head> heads) : log_(log) {
    for (const std::string& key : keys) keys_.emplace_back(key);
    for (const Head& head : heads) heads_.emplace(head.seq, head.mac);
  }

  Verification run() && {
    check_names();
    log_.for_each_line([&](const LogLine& line) { check(line); });
    check_start();
    check_end();
    return std::move(result_);
  }

 private:
  void fault(const std::string& place, const std::string& text) {
    if (++result_.fault_count <= most_sentences) result_.faults.push_back(place + ": " + text);
  }
  void note(const std::string& place, const std::string& text) {
    if (result_.notes.size() < most_sentences) result_.notes.push_back(place + ": " + text);
  }
  void missing_files(std::uint64_t first, std::uint64_t last) {
    fault(file_name(first),
          first == last ? "this file is missing" : "the files up to " + file_name(last) + " are missing");
  }

  void check_names() {
    const auto& files = log_.files();
    for (std::size_t i = 1; i < files.size(); ++i) {
      if (files[i] != files[i - 1] + 1) missing_files(files[i - 1] + 1, files[i] - 1);
    }
    // Whatever collects *.jsonl from the folder would believe it.
    for (const auto& entry : fs::directory_iterator(log_.folder())) {
      if (entry.path().extension() == ".jsonl" && !chain_file_number(entry.path())) {
        fault(entry.path().filename(), "this file is no part of the log");
      }
    }
  }

  void check(const LogLine& line) {
    if (torn_place_) fault(*std::exchange(torn_place_, std::nullopt), "this line is cut short, yet the log goes on");
    const auto link = parse_link(line.text);
    if (!link && !line.is_ended) {
      torn_place_ = place_of(line);
    } else if (!link) {
      fault(place_of(line), "this line is not a record");
      ++untrusted_lines_;
    } else if (is_signed(line, *link)) {
      ++result_.records;
      follow(line, *link);
    } else {
      ++untrusted_lines_;
    }
  }

  bool is_signed(const LogLine& line, const Link& link) {
    const auto key = std::ranges::find(keys_, link.key, &ChainKey::id);
    if (key != keys_.end() && key->has_signed(link)) return true;
    const std::string record = "record " + to_string(link.seq);
    if (key != keys_.end()) {
      fault(place_of(line), record + " was edited or forged: its signature is wrong");
    } else if (unknown_keys_.size() <= most_sentences && unknown_keys_.emplace(link.key).second) {
      fault(place_of(line), record + " is the first to name the key " + std::string(link.key) +
                                ", which was not given; it is forged, or that key needs a --key-file");
    }
    return false;
  }

  void follow(const LogLine& line, const Link& link) {
    const Head& head = result_.head;
    if (link.seq <= head.seq) {
      return fault(place_of(line), "record " + to_string(link.seq) +
                                       " is repeated or out of order: it comes after record " + to_string(head.seq));
    }
    // Lines that have been reported already may stand for records.
    const std::uint64_t next = head.seq + 1 + std::exchange(untrusted_lines_, 0);
    if (link.seq > next && head.seq == 0) {
      late_start_ = {place_of(line), line.file, link.seq - next};
    } else if (link.seq > next) {
      fault(place_of(line), records(next, link.seq - 1) + " missing before this line: removed or moved");
    } else if (link.seq == head.seq + 1 && link.prev != head.mac) {
      fault(place_of(line),
            "record " + to_string(link.seq) + " does not follow the one before it: they are from different logs");
    }
    result_.head = {link.seq, std::string(link.mac)};
    closed_file_ = link.event == rotation_event ? line.file : 0;

    const auto [first, last] = heads_.equal_range(link.seq);
    if (std::any_of(first, last, [&](const auto& kept) { return kept.second != link.mac; })) {
      fault(place_of(line), "record " + to_string(link.seq) + " is not the head that was given: the log was rewritten");
    }
    heads_.erase(first, last);
    if (link.event == recovery_event) note(place_of(line), "a crash tore a line here, and Sluice took it out");
    if (link.event == retention_event) follow_retention(line);
  }

  void follow_retention(const LogLine& line) {
    const boost::json::value record = boost::json::parse(line.text);
    const auto number = [&](std::string_view name) { return record.at(name).to_number<std::uint64_t>(); };
    // Retention deletes the oldest files that there are, so any between its runs went some other way.
    if (expired_file_ != 0 && number("first_file") > expired_file_ + 1)
      missing_files(expired_file_ + 1, number("first_file") - 1);
    expired_file_ = std::max(expired_file_, number("last_file"));
    expired_seq_ = std::max(expired_seq_, number("last_seq"));
  }

  void check_start() {
    if (!late_start_) return;
    const auto& [place, file, last_absent] = *late_start_;
    if (last_absent <= expired_seq_) return note(place, records(1, last_absent) + " deleted, as retention is set");
    if (file > expired_file_ + 1) missing_files(expired_file_ + 1, file - 1);
    fault(place, records(expired_seq_ + 1, last_absent) + " missing before this line");
  }

  void check_end() {
    const std::string folder = log_.folder().string();
    if (result_.records == 0 && result_.fault_count == 0) fault(folder, "there are no records here");
    if (torn_place_) note(*torn_place_, "this last line is torn by a crash, or still being written");
    if (closed_file_ != 0 && closed_file_ == log_.files().back() &&
        !fs::exists(chain_file(log_.folder(), closed_file_ + 1))) {
      missing_files(closed_file_ + 1, closed_file_ + 1);
    }
    for (const auto& [seq, mac] : heads_) {
      const std::string head = "the head " + to_string(seq);
      if (seq <= expired_seq_) {
        note(folder, head + " is among the records that retention deleted");
      } else if (seq > result_.head.seq) {
        fault(folder,
              "the log ends at record " + to_string(result_.head.seq) + ", before " + head + ": its tail was cut");
      } else {
        fault(folder, head + " is not in the log");
      }
    }
  }

  // The log's first record, if it is not number 1.
  struct LateStart {
    std::string place;
    std::uint64_t file;
    std::uint64_t last_absent;
  };

  const LogReader& log_;
  std::vector<ChainKey> keys_;
  std::multimap<std::uint64_t, std::string> heads_;  // Those not yet met.
  Verification result_;

  std::set<std::string> unknown_keys_;
  std::uint64_t untrusted_lines_ = 0;  // Since the last good record.
  std::optional<std::string> torn_place_;
  std::optional<LateStart> late_start_;
  std::uint64_t closed_file_ = 0;
  std::uint64_t expired_file_ = 0;
  std::uint64_t expired_seq_ = 0;
};

}  // namespace

Verification verify_log(const LogReader& log, std::span<const std::string> keys, std::span<const Head> heads) {
  return Verifier(log, keys, heads).run();
}

}  // namespace sluice::proxy
