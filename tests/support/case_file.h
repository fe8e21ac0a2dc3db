// Tests as data. A file holds cases that blank lines separate: the input, a line `----`, and what is expected.
// Lines that start with `#` are comments. SLUICE_REWRITE_CASES=1 writes the actual results back, for review as a diff.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <functional>
#include <string>

namespace sluice::testing {

inline void run_case_file(const std::string& path, const std::function<std::string(const std::string&)>& run) {
  std::ifstream file(path);
  std::string rewritten, input;
  int number = 0, cases = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    rewritten += line + '\n';
    if (line != "----") {
      if (!line.empty() && !line.starts_with('#')) input += (input.empty() ? "" : "\n") + line;
      continue;
    }
    const int start = number;
    std::string expected;
    for (; std::getline(file, line) && (++number, !line.empty());) expected += (expected.empty() ? "" : "\n") + line;
    const std::string actual = run(input);
    rewritten += actual + (file ? "\n\n" : "\n");
    if (std::getenv("SLUICE_REWRITE_CASES") == nullptr) {
      EXPECT_EQ(actual, expected) << path << ":" << start << "\n" << input;
    }
    input.clear();
    ++cases;
  }
  EXPECT_GT(cases, 0) << path;
  if (std::getenv("SLUICE_REWRITE_CASES") != nullptr) std::ofstream(path) << rewritten;
}

}  // namespace sluice::testing
