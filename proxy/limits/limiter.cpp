#include "proxy/limits/limiter.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "proxy/limits/budget_file.h"
#include "proxy/limits/turnstile.h"
#include "proxy/limits/wording.h"

namespace sluice::proxy {
namespace {

// One of a principal's two budgets, as it stands while the file is locked.
class Budget {
 public:
  Budget(BudgetFile& file, const std::string& principal, const char* unit, const std::optional<policy::Quota>& quota)
      : file_(file), unit_(unit), quota_(quota) {
    if (!quota_) return;
    // Each length of window has its own meter, or a short one would wipe out what a long one still counts.
    name_ = unit + ('/' + std::to_string(quota_->window.count())) + '/' + principal;
    meter_ = file_.read(name_);
  }

  std::optional<std::uint64_t> left() const {
    return quota_.transform([&](const policy::Quota& quota) { return meter_.left(quota, now_); });
  }
  bool covers(std::uint64_t amount) const { return left().value_or(amount) >= amount; }
  std::chrono::seconds wait_for(std::uint64_t amount) const {
    return quota_ ? meter_.wait_for(amount, *quota_, now_) : std::chrono::seconds(0);
  }
  policy::Refusal refusal(std::uint64_t amount) const {
    return {.rule = policy::Rule::budget,
            .message = (left() == 0U ? "You have used up" : "This result needs more than is left of") +
                       (" your budget of " + describe(*quota_, unit_)) + '.',
            .hint = try_again_in(wait_for(amount))};
  }

  void spend(std::uint64_t amount) {
    if (!quota_ || amount == 0) return;
    meter_.spend(amount, *quota_, now_);
    file_.write(name_, meter_);
  }

 private:
  BudgetFile& file_;
  const char* unit_;
  std::optional<policy::Quota> quota_;
  WallTime now_ = std::chrono::floor<WallTime::duration>(std::chrono::system_clock::now());
  std::string name_;
  Meter meter_;
};

enum class Intent { look, spend };

Outcome<BudgetLeft> settle(BudgetFile& file, const policy::Access& access, ResultCap need, Intent intent) {
  Budget rows(file, access.principal(), "rows", access.limits().row_budget);
  Budget bytes(file, access.principal(), "bytes", access.limits().byte_budget);
  if (!rows.covers(need.rows) || !bytes.covers(need.bytes)) {
    const bool rows_last = !rows.covers(need.rows) && rows.wait_for(need.rows) >= bytes.wait_for(need.bytes);
    return std::unexpected(rows_last ? rows.refusal(need.rows) : bytes.refusal(need.bytes));
  }
  if (intent == Intent::spend) {
    rows.spend(need.rows);
    bytes.spend(need.bytes);
  }
  return BudgetLeft{.rows = rows.left(), .bytes = bytes.left()};
}

Task<Outcome<BudgetLeft>> settle_when_free(BudgetFile& file, const policy::Access& access, ResultCap need,
                                           Intent intent) {
  if (!access.limits().row_budget && !access.limits().byte_budget) co_return BudgetLeft{};
  try {
    for (const auto deadline = Clock::now() + std::chrono::seconds(10); Clock::now() < deadline;) {
      if (const std::unique_lock lock(file, std::try_to_lock); lock) co_return settle(file, access, need, intent);
      co_await sleep_for(std::chrono::milliseconds(1), std::stop_token());
    }
    spdlog::error("Budgets: another process that shares the state folder does not release the file");
  } catch (const std::system_error& error) {
    spdlog::error("Budgets: {}", error.what());
  }
  co_return std::unexpected(Fault{FaultKind::audit, "Sluice cannot count your budget just now. Try again later."});
}

}  // namespace

struct Limiter::State {
  explicit State(const std::filesystem::path& folder) : budgets(folder) {}

  BudgetFile budgets;
  std::shared_ptr<Turnstile> turnstile = std::make_shared<Turnstile>();
};

Limiter::Limiter(const std::filesystem::path& state_dir) : state_(std::make_unique<State>(state_dir)) {}
Limiter::~Limiter() = default;

Task<Outcome<Admission>> Limiter::admit(const policy::Access& access, std::stop_token stop) {
  return state_->turnstile->admit(access, std::move(stop));
}

Task<Outcome<ResultCap>> Limiter::allowance(const policy::Access& access, ResultCap least) {
  auto left = co_await settle_when_free(state_->budgets, access, least, Intent::look);
  if (!left) co_return std::unexpected(std::move(left.error()));
  const policy::Limits& limits = access.limits();
  co_return ResultCap{.rows = std::min(limits.rows, left->rows.value_or(limits.rows)),
                      .bytes = std::min(limits.bytes, left->bytes.value_or(limits.bytes))};
}

Task<Outcome<BudgetLeft>> Limiter::charge(const policy::Access& access, std::uint64_t rows, std::uint64_t bytes) {
  return settle_when_free(state_->budgets, access, {.rows = rows, .bytes = bytes}, Intent::spend);
}

}  // namespace sluice::proxy
