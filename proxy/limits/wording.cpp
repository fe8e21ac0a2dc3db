#include "proxy/limits/wording.h"

#include <algorithm>
#include <array>

namespace sluice::proxy {
namespace {

struct Unit {
  std::int64_t seconds;
  const char* name;
};
constexpr std::array<Unit, 4> units{{{86'400, "day"}, {3'600, "hour"}, {60, "minute"}, {1, "second"}}};

std::string counted(std::int64_t count, const Unit& unit) {
  return std::to_string(count) + ' ' + unit.name + (count == 1 ? "" : "s");
}

}  // namespace

std::string describe(const policy::Quota& quota, std::string_view unit) {
  const std::int64_t window = quota.window.count();
  const Unit& period = *std::ranges::find_if(units, [&](const Unit& each) { return window % each.seconds == 0; });
  return std::to_string(quota.amount) + ' ' + std::string(unit) + " per " +
         (window == period.seconds ? period.name : counted(window / period.seconds, period));
}

std::string try_again_in(std::chrono::seconds wait) {
  const std::int64_t seconds = std::max<std::int64_t>(wait.count(), 1);
  const Unit& unit =
      *std::ranges::find_if(units, [&](const Unit& each) { return each.seconds == 1 || seconds > 3 * each.seconds; });
  return "Try again in " + counted((seconds + unit.seconds - 1) / unit.seconds, unit) + '.';
}

}  // namespace sluice::proxy
