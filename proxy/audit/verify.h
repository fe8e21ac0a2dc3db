// Checks that a log is as Sluice wrote it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "proxy/audit/chain.h"
#include "proxy/audit/reader.h"

namespace sluice::proxy {

// Each sentence starts with its place, as in "audit-000002.jsonl:17: ...".
struct Verification {
  std::uint64_t records = 0;  // That are truly signed.
  Head head;
  std::uint64_t fault_count = 0;
  std::vector<std::string> faults;  // The first hundred.
  std::vector<std::string> notes;   // What crashes and retention explain; likewise.
};

// `heads` were kept elsewhere, and the log must still hold them.
Verification verify_log(const LogReader& log, std::span<const std::string> keys, std::span<const Head> heads);

}  // namespace sluice::proxy
