#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace sluice::proxy {

struct AuditSettings {
  std::filesystem::path dir;
  bool literals = true;  // Whether records may hold the values that callers wrote.
  std::uint64_t file_size = 100'000'000;
  std::optional<std::chrono::milliseconds> retention;  // Absent means that nothing is ever deleted.

  bool operator==(const AuditSettings&) const = default;
};

}  // namespace sluice::proxy
