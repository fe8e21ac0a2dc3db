#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace sluice::policy {

// So much in any window of this length.
struct Quota {
  std::uint64_t amount = 0;
  std::chrono::seconds window{};

  bool operator==(const Quota&) const = default;
};

// An absent quota is unlimited. A megabyte is a million bytes.
struct Limits {
  std::uint64_t statements = 1;
  std::uint64_t rows = 1'000;
  std::uint64_t bytes = 1'000'000;
  std::chrono::milliseconds time = std::chrono::minutes(2);
  std::uint64_t concurrent = 8;
  std::optional<Quota> calls = Quota{600, std::chrono::minutes(1)};
  std::optional<Quota> row_budget = Quota{1'000'000, std::chrono::days(1)};
  std::optional<Quota> byte_budget = Quota{200'000'000, std::chrono::days(1)};

  bool operator==(const Limits&) const = default;
};

}  // namespace sluice::policy
