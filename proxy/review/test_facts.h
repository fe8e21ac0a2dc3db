// The catalog as a test file declares it under `facts`.
#pragma once

#include "policy/setting.h"
#include "proxy/review/trial.h"

namespace sluice::proxy::review {

// The kind of a search index. It reads the table that it copies, if any, and its columns are those that it embeds.
inline constexpr std::string_view index_kind = "INDEX";

// Throws policy::ConfigError.
FactSource read_test_facts(const std::vector<policy::Setting>& entries);

// A name of three parts with no star. Throws a policy::ConfigError at `setting`.
policy::ObjectName full_name_in(const policy::Setting& setting, const std::string& text);

}  // namespace sluice::proxy::review
