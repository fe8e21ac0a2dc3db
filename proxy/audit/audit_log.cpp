#include "proxy/audit/audit_log.h"

#include <unistd.h>

#include <array>
#include <boost/asio/post.hpp>
#include <boost/asio/this_coro.hpp>
#include <map>
#include <utility>

#include "proxy/audit/group_commit.h"
#include "proxy/metrics/metrics.h"
#include "proxy/settings.h"
#include "proxy/version.h"

namespace sluice::proxy {
namespace {

constexpr std::size_t longest_name = 256;

// Chooses the failed logins that get a record of their own. One address cannot use up the others' share.
class LoginSampler {
 public:
  bool admit(const std::string& address) {
    const std::scoped_lock lock(mutex_);
    const std::string host = address.substr(0, std::min(address.find(" via "), address.rfind(':')));
    if (recorded_ < most_in_all && ++by_host_[host] <= most_for_a_host) {
      ++recorded_;
      return true;
    }
    ++skipped_;
    return false;
  }

  // Starts a new period if this one is over, and returns how many it skipped.
  std::uint64_t end_period(bool is_last) {
    const std::scoped_lock lock(mutex_);
    if (!is_last && Clock::now() - start_ < period) return 0;
    start_ = Clock::now();
    recorded_ = 0;
    by_host_.clear();
    return std::exchange(skipped_, 0);
  }

 private:
  static constexpr std::chrono::minutes period{1};
  static constexpr int most_in_all = 100;
  static constexpr int most_for_a_host = 10;

  std::mutex mutex_;
  Clock::time_point start_ = Clock::now();
  int recorded_ = 0;
  std::uint64_t skipped_ = 0;
  std::map<std::string, std::uint64_t> by_host_;
};

Disk& real_disk() {
  static Disk disk;
  return disk;
}

Record process_record(std::string_view event) {
  std::array<char, longest_name + 1> host{};
  gethostname(host.data(), longest_name);
  Record record(event);
  record.text("host", host.data()).number("pid", static_cast<std::uint64_t>(getpid()));
  return record;
}

}  // namespace

struct AuditLog::State {
  State(const AuditSettings& settings, const std::string& key, Metrics& counters, Disk& disk)
      : metrics(counters), commit(settings, key, counters, disk, [this] { record_skipped_logins(false); }) {}

  void record_skipped_logins(bool is_last) {
    if (const std::uint64_t skipped = logins.end_period(is_last)) {
      Record record("login_failure");
      record.text("verdict", "deny").text("reason", "flood").number("count", skipped);
      commit.submit(std::move(record), Durability::written);
    }
  }

  void record_policy(Record record, const Settings& settings) {
    metrics.set_policy(settings.policy_hash, settings.policy.principals());
    metrics.set_shadow(!settings.shadow_file.empty(), settings.shadow != nullptr);
    record.text("policy", settings.policy_hash);
    if (settings.shadow) record.text("shadow_policy", settings.shadow->policy_hash);
    commit.submit(std::move(record), Durability::written);
  }

  Metrics& metrics;
  LoginSampler logins;
  GroupCommit commit;
};

AuditLog::AuditLog(const AuditSettings& settings, const std::string& key, Metrics& metrics, Disk* disk) {
  if (settings.dir.empty()) throw policy::ConfigError("Sluice has no folder for its audit log: set `audit.dir`");
  try {
    make_private_folder(settings.dir);
    state_ = std::make_unique<State>(settings, key, metrics, disk != nullptr ? *disk : real_disk());
  } catch (const std::system_error& error) {
    throw policy::ConfigError(std::string(error.what()) + "; set `audit.dir` to a folder that Sluice may write");
  }
}

AuditLog::~AuditLog() { state_->record_skipped_logins(true); }

Task<Outcome<>> AuditLog::append(Record record, Durability durability) {
  // The writer starts once the calls that are ready on this thread have had their turn, so that they share a flush.
  boost::asio::post(co_await boost::asio::this_coro::executor, [this] { state_->commit.start_writing(); });
  bool is_kept = false;
  co_await suspend([&](Wake wake) {
    state_->commit.queue(std::move(record), durability, [&is_kept, resume = std::move(wake)](bool kept) mutable {
      is_kept = kept;
      resume();
    });
  });
  if (is_kept) co_return Outcome<>();
  co_return std::unexpected(
      Fault{FaultKind::audit, "Sluice cannot write its audit log, and answers nothing until it can. Try again later."});
}

void AuditLog::record_start(std::string_view command, const Settings& settings) {
  Record record = process_record("start");
  record.text("command", command).text("version", version());
  state_->record_policy(std::move(record), settings);
}

void AuditLog::record_reload(const Settings& settings) {
  state_->metrics.count_reload(true);
  state_->record_policy(process_record("policy_load"), settings);
}

void AuditLog::record_failed_reload(std::string_view cause) {
  state_->metrics.count_reload(false);
  Record record = process_record("policy_load");
  record.text("error", "configuration").text("message", cause, 4 * longest_name);
  state_->commit.submit(std::move(record), Durability::written);
}

void AuditLog::record_failed_login(const FailedLogin& login) {
  state_->metrics.count_failed_login(login.reason);
  if (!state_->logins.admit(login.address)) return;
  Record record("login_failure");
  record.text("verdict", "deny").text("reason", login.reason);
  record.text("address", login.address, longest_name).text("client", login.client, longest_name);
  state_->commit.submit(std::move(record), Durability::written);
}

bool AuditLog::is_ready() const { return state_->commit.is_ready(); }

}  // namespace sluice::proxy
