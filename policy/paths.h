// Paths of files, volumes and notebooks, and URIs of cloud storage.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sluice::policy {

// Without doubled slashes, `.` segments or a final slash, and with its scheme in lower case. Absent if the path is
// relative, or holds anything that a server might turn into a step upwards: `..`, a backslash, or an encoded one.
std::optional<std::string> normal_path(std::string_view path);

// Both are in normal form. /a covers /a and /a/b, but not /ab.
bool lies_under(std::string_view path, std::string_view prefix);

}  // namespace sluice::policy
