#include <gtest/gtest.h>

#include <fstream>
#include <ranges>

#include "proxy/paths.h"
#include "support/audit_folder.h"

namespace sluice::proxy {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Lines = std::vector<std::string>;
using testing::audit_key;

class Chain : public ::testing::Test {
 protected:
  ChainWriter writer(const std::string& key = audit_key) { return {settings, key, disk}; }

  static void append(ChainWriter& chain, int count) {
    for (int i = 0; i < count; ++i) {
      Record record("call");
      record.text("principal", "ada");
      chain.append({&record, 1});
    }
  }
  Head append(int count) {
    ChainWriter chain = writer();
    append(chain, count);
    return chain.head();
  }

  void save(const std::string& text, std::uint64_t file = 1) const { std::ofstream(folder.file(file)) << text; }
  void edit(const std::function<void(Lines&)>& change, std::uint64_t file = 1) const {
    Lines lines;
    std::ifstream in(folder.file(file));
    for (std::string line; std::getline(in, line);) lines.push_back(line);
    change(lines);
    std::string text;
    for (const std::string& line : lines) text += line + '\n';
    save(text, file);
  }

  // Files of two records each, the first of them written so long ago.
  void save_old_files(const std::vector<std::chrono::days>& ages) const {
    ChainKey key(audit_key);
    Head head;
    for (std::size_t i = 0; i < ages.size(); ++i) {
      const std::string time = record_time(std::chrono::system_clock::now() - ages[i]);
      std::string lines;
      key.sign(Record("call"), time, head, lines);
      key.sign(Record(i + 1 < ages.size() ? rotation_event : "call"), time, head, lines);
      save(lines, i + 1);
    }
  }

  void expect_sound() const { EXPECT_EQ(folder.verify().faults, Lines()); }
  void expect_first_fault(std::string_view start, const std::vector<Head>& heads = {}) const {
    const Lines faults = folder.verify(heads).faults;
    ASSERT_FALSE(faults.empty()) << start;
    EXPECT_TRUE(faults.front().contains(start)) << faults.front();
  }

  testing::AuditFolder folder;
  testing::FailingDisk disk;
  AuditSettings settings{.dir = folder.dir()};
};

TEST_F(Chain, GoesOnAcrossRestartsInAPrivateFile) {
  append(3);
  const Head head = append(2);
  expect_sound();
  EXPECT_EQ(folder.verify().head, head);
  EXPECT_EQ(head.seq, 5);
  EXPECT_EQ(fs::status(folder.file(1)).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

// The signatures here were computed with Python's hmac module. Every later version must accept this line.
TEST_F(Chain, ReadsVersionOne) {
  save(R"({"v":1,"seq":1,"time":"2026-01-31T09:30:00.000000Z","event":"start","key":"dce80344",)"
       R"("prev":"0000000000000000000000000000000000000000000000000000000000000000")"
       R"(,"mac":"dbc860891589d48e79ecf0349e8bb8ca05964abae35daba3dbb62cb4466545f7"})"
       "\n");
  expect_sound();
}

TEST_F(Chain, NamesThePlaceOfEachKindOfTampering) {
  append(5);
  const std::string sound = read_file(folder.file(1));
  const auto forged = [](const std::string& key, std::uint64_t seq) {
    Head head{.seq = seq - 1};
    std::string line;
    ChainKey(key).sign(Record("call"), "2026-01-01T00:00:00.000000Z", head, line);
    line.pop_back();
    return line;
  };
  const std::vector<std::pair<std::string, std::function<void(Lines&)>>> cases{
      {"jsonl:3: record 3 was edited", [](Lines& lines) { lines[2].replace(lines[2].find("ada"), 3, "bob"); }},
      {"jsonl:3: record 3 is missing", [](Lines& lines) { lines.erase(lines.begin() + 2); }},
      {"jsonl:1: records 1 to 2 are missing", [](Lines& lines) { lines.erase(lines.begin(), lines.begin() + 2); }},
      {"jsonl:2: record 2 is missing", [](Lines& lines) { std::swap(lines[1], lines[2]); }},
      {"jsonl:6: record 2 is repeated", [](Lines& lines) { lines.push_back(lines[1]); }},
      {"jsonl:6: record 6 is the first to name", [&](Lines& lines) { lines.push_back(forged("another key", 6)); }},
      {"jsonl:3: record 3 does not follow", [&](Lines& lines) { lines[2] = forged(audit_key, 3); }},
      {"jsonl:2: this line is not a record", [](Lines& lines) { lines.insert(lines.begin() + 1, R"({"rows":0})"); }},
      {"jsonl:5: this line is not a record", [](Lines& lines) { lines[4].resize(50); }},
      {"there are no records", [](Lines& lines) { lines.clear(); }},
  };
  for (const auto& [fault, change] : cases) {
    save(sound);
    edit(change);
    expect_first_fault(fault);
  }
}

TEST_F(Chain, NoByteCanChangeUnseen) {
  append(2);
  const std::string sound = read_file(folder.file(1));
  // The last byte is the last line's break: changing it cuts the tail, which only a head shows.
  for (std::size_t at = 0; at + 1 < sound.size(); ++at) {
    std::string text = sound;
    text[at] ^= 1;
    save(text);
    EXPECT_NE(folder.verify().fault_count, 0) << text;
  }
}

TEST_F(Chain, OneEditIsOneFault) {
  append(5);
  edit([](Lines& lines) { lines[2].replace(lines[2].find("ada"), 3, "bob"); });
  EXPECT_EQ(folder.verify().fault_count, 1);
}

TEST_F(Chain, ACutTailShowsAgainstAHead) {
  const Head head = append(5);
  EXPECT_EQ(folder.verify({head}).faults, Lines());
  edit([](Lines& lines) { lines.resize(3); });
  expect_first_fault("its tail was cut", {head});
  append(4);
  expect_first_fault("record 5 is not the head that was given", {head});
}

TEST_F(Chain, ARunningWriterLeavesACutToBeFound) {
  ChainWriter chain = writer();
  append(chain, 5);
  edit([](Lines& lines) { lines.resize(3); });
  append(chain, 1);
  expect_first_fault("records 4 to 5 are missing");
}

TEST_F(Chain, ARunningWriterOutlivesItsFolder) {
  ChainWriter chain = writer();
  append(chain, 2);
  fs::remove_all(folder.dir());
  append(chain, 1);
  EXPECT_EQ(folder.records().size(), 1);
  expect_first_fault("records 1 to 2 are missing");
}

TEST_F(Chain, ALineTornAnywhereIsNotTampering) {
  append(2);
  const std::string sound = read_file(folder.file(1));
  for (std::size_t size = sound.find('\n') + 2; size < sound.size(); ++size) {
    const bool is_torn = size + 1 < sound.size();
    save(sound.substr(0, size));
    expect_sound();
    EXPECT_EQ(folder.verify().notes.size(), is_torn ? 1 : 0);
    append(1);
    expect_sound();
    EXPECT_EQ(folder.records({.event = "recovery"}).size(), is_torn ? 1 : 0);
  }
}

TEST_F(Chain, SurvivesWindowsLineEndings) {
  append(3);
  edit([](Lines& lines) {
    for (std::string& line : lines) line += '\r';
  });
  expect_sound();
  EXPECT_EQ(folder.records().size(), 3);
}

TEST_F(Chain, AMissingFileIsFoundWhereverItWas) {
  settings.file_size = 1'000;
  append(15);
  expect_sound();
  const std::vector<std::uint64_t> files = chain_files(folder.dir());
  ASSERT_GE(files.size(), 3);
  for (const std::uint64_t number : files) {
    fs::rename(folder.file(number), folder.root() / "aside");
    expect_first_fault(folder.file(number).filename().string() + ": this file is missing");
    fs::rename(folder.root() / "aside", folder.file(number));
  }
  fs::remove(folder.file(files.back()));
  append(1);
  expect_first_fault(folder.file(files.back()).filename().string() + ": this file is missing");
}

TEST_F(Chain, AStrayFileIsAFault) {
  append(1);
  fs::copy(folder.file(1), folder.dir() / "audit-extra.jsonl");
  expect_first_fault("audit-extra.jsonl: this file is no part of the log");
}

TEST_F(Chain, WritersShareAFolderThroughRotations) {
  settings.file_size = 3'000;
  {
    std::vector<std::jthread> writers;
    for (int i = 0; i < 4; ++i) writers.emplace_back([this] { append(100); });
  }
  expect_sound();
  EXPECT_EQ(folder.records({.event = "call"}).size(), 400);
}

TEST_F(Chain, ANewKeyContinuesTheChain) {
  append(2);
  const Lines keys{audit_key, "the key that replaced it"};
  ChainWriter chain = writer(keys.back());
  append(chain, 2);
  expect_first_fault("jsonl:3: record 3 is the first to name the key");
  EXPECT_EQ(verify_log(LogReader(folder.dir()), keys, {}).faults, Lines());
}

TEST_F(Chain, ANewDayStartsAFileAndDeletesNothing) {
  save_old_files({std::chrono::days(4'000), std::chrono::days(1)});
  append(1);
  expect_sound();
  EXPECT_EQ(chain_files(folder.dir()), (std::vector<std::uint64_t>{1, 2, 3}));
}

TEST_F(Chain, RetentionExplainsOnlyWhatItDeleted) {
  settings.retention = std::chrono::days(30);
  save_old_files({std::chrono::days(50), std::chrono::days(40), std::chrono::days(20), std::chrono::days(1)});
  append(1);
  expect_sound();
  EXPECT_EQ(chain_files(folder.dir()), (std::vector<std::uint64_t>{3, 4, 5}));

  edit([](Lines& lines) { lines.erase(lines.begin()); }, 3);
  expect_first_fault("audit-000003.jsonl:1: record 5 is missing");
  fs::remove(folder.file(3));
  expect_first_fault("audit-000003.jsonl: this file is missing");
}

TEST_F(Chain, AFailureAtAnyStepLosesOnlyItsOwnRecord) {
  settings.file_size = 1'000;
  constexpr int attempts = 10;
  append(attempts);
  for (const int step : std::views::iota(0, disk.steps.load())) {
    fs::remove_all(folder.dir());
    fs::create_directory(folder.dir());
    disk.steps = 0;
    disk.first_failure = disk.last_failure = step;
    ChainWriter chain = writer();
    for (int i = 0; i < attempts; ++i) {
      try {
        append(chain, 1);
      } catch (const std::system_error&) {
        EXPECT_EQ(disk.steps, step + 1);
      }
    }
    expect_sound();
    EXPECT_EQ(folder.records({.event = "call"}).size(), attempts - 1) << "step " << step;
  }
}

}  // namespace
}  // namespace sluice::proxy
