// Any bytes either load as a policy that can decide, or give a ConfigError.
#include <cstdint>

#include "support/decide.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sluice;
  try {
    const policy::Policy policy = testing::policy_of(std::string(data, data + size));
    for (const std::string& principal : policy.principals()) {
      for (const char* sql :
           {"SELECT abs(a) FROM orders, customers", "SHOW TABLES", "SELECT * FROM csv.`/Volumes/a`"}) {
        testing::decide(sql, *policy.find(principal));
      }
    }
  } catch (const policy::ConfigError&) {
    return 0;
  }
  return 0;
}
