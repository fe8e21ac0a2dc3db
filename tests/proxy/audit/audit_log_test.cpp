#include "proxy/audit/audit_log.h"

#include <gtest/gtest.h>

#include "proxy/metrics/metrics.h"
#include "proxy/paths.h"
#include "support/audit_folder.h"

namespace sluice::proxy {
namespace {

using testing::audit_key;
using testing::eventually;

bool append(AuditLog& log, Durability durability) {
  return run_blocking(log.append(Record("call"), durability)).has_value();
}

// Its flushes of log files wait until the test lets them go.
class SlowDisk : public Disk {
 public:
  std::atomic<int> flushes = 0;
  std::atomic<bool> is_held = true;

  void flush(const File& file) override {
    if (file.path().extension() != ".jsonl") return;
    ++flushes;
    eventually([&] { return !is_held; });
  }
};

class Log : public ::testing::Test {
 protected:
  testing::AuditFolder folder;
  testing::FailingDisk disk;
  Metrics metrics;
  AuditSettings settings{.dir = folder.dir()};
};

TEST_F(Log, AFlushedRecordIsOnDiskWhenTheWaitEnds) {
  AuditLog log(settings, audit_key, metrics, &disk);
  ASSERT_TRUE(append(log, Durability::flushed));
  EXPECT_EQ(disk.flushed_bytes, std::filesystem::file_size(folder.file(1)));
}

TEST_F(Log, AWrittenRecordIsFlushedSoonAfter) {
  AuditLog log(settings, audit_key, metrics, &disk);
  ASSERT_TRUE(append(log, Durability::written));
  EXPECT_EQ(folder.records().size(), 1);
  EXPECT_TRUE(eventually([&] { return disk.flushed_bytes == std::filesystem::file_size(folder.file(1)); }));
}

TEST_F(Log, ThoseWhoArriveDuringAFlushShareTheNext) {
  constexpr std::size_t callers = 20;
  SlowDisk slow;
  AuditLog log(settings, audit_key, metrics, &slow);
  std::atomic<std::size_t> kept = 0;
  std::vector<std::jthread> threads;
  for (std::size_t i = 0; i < callers; ++i)
    threads.emplace_back([&] { kept += append(log, Durability::flushed) ? 1 : 0; });
  ASSERT_TRUE(eventually([&] { return folder.records().size() == callers && slow.flushes == 1; }));

  EXPECT_TRUE(append(log, Durability::written)) << "an outcome does not wait for the flush";
  EXPECT_EQ(kept, 0);
  slow.is_held = false;
  threads.clear();
  EXPECT_EQ(kept, callers);
  EXPECT_LE(slow.flushes, 2);
}

TEST_F(Log, AFullDiskRefusesAndThenRecoversWithoutTraffic) {
  AuditLog log(settings, audit_key, metrics, &disk);
  ASSERT_TRUE(append(log, Durability::flushed));
  disk.first_failure = 0;
  EXPECT_FALSE(append(log, Durability::flushed));
  EXPECT_FALSE(append(log, Durability::written));
  EXPECT_FALSE(log.is_ready());
  EXPECT_TRUE(metrics.text().contains("\nsluice_audit_ready 0"));

  disk.first_failure = testing::FailingDisk::never;
  ASSERT_TRUE(eventually([&] { return log.is_ready(); }));
  std::int64_t reported = 0;
  EXPECT_TRUE(eventually([&] {
    reported = 0;
    for (const auto& report : folder.records({.event = "write_failure"})) reported += report.at("count").as_int64();
    return reported == 2;
  })) << reported;
  EXPECT_EQ(folder.verify().fault_count, 0);
}

TEST_F(Log, AFloodOfFailedLoginsIsCountedAndHidesNobody) {
  {
    AuditLog log(settings, audit_key, metrics, &disk);
    for (int port = 0; port < 1'000; ++port) log.record_failed_login({"missing", "192.0.2.1:" + std::to_string(port)});
    log.record_failed_login({"expired", "192.0.2.2:1"});
    for (int host = 0; host < 999; ++host) log.record_failed_login({"missing", std::to_string(host) + ":1"});
  }
  const auto records = folder.records();
  ASSERT_EQ(records.size(), 101);
  EXPECT_EQ(records[10].at("address"), "192.0.2.2:1");
  EXPECT_EQ(records.back().at("count"), 1'900);
  EXPECT_TRUE(metrics.text().contains(R"(sluice_failed_logins_total{reason="missing"} 1999)"));
}

TEST_F(Log, ACallersTextCannotBreakOutOfItsField) {
  const std::string text = "a\n{\"v\":1}\r\x1b[2J\x7f\u009b\u202e\u2028\u202c\",\"mac\":\"é";
  {
    AuditLog log(settings, audit_key, metrics, &disk);
    log.record_failed_login({.reason = "missing", .client = text + "\xff"});
  }
  EXPECT_EQ(folder.records().at(0).at("client").as_string(), text + "\uFFFD");
  std::string stored = read_file(folder.file(1));
  std::erase_if(stored, [](char c) { return c >= ' ' && c <= '~'; });
  EXPECT_EQ(stored, "é\uFFFD\n");
  EXPECT_EQ(folder.verify().fault_count, 0);
}

}  // namespace
}  // namespace sluice::proxy
