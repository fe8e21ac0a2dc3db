// Usage: time_decisions SECONDS THREADS < statements separated by NUL bytes.
// Prints the microseconds that the first decision took, and the mean of the best pass over all statements.
// A decision is the whole of it: parse, resolve, judge, cap and print. Nothing is cached.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <numeric>
#include <thread>
#include <vector>

#include "policy/decision.h"
#include "policy/policy.h"

namespace {

using namespace sluice::policy;
using Clock = std::chrono::steady_clock;
using Microseconds = std::chrono::duration<double, std::micro>;

void decide(const std::string& sql, const Access& access) {
  const Decision decision = authorize(resolve({.sql = sql, .defaults = {"main", "sales"}}, access), access, nullptr);
  if (!decision.verdict) throw std::runtime_error(describe(decision.verdict.error()) + "\n" + sql);
}

// A pass is long enough, at 2,000 statements or more, that threads which share a core cannot each have a quick one.
double best_pass(const std::vector<std::string>& statements, const Access& access, std::chrono::seconds budget) {
  const std::size_t rounds = 2'000 / statements.size() + 1;
  Microseconds best = Microseconds::max();
  for (const auto end = Clock::now() + budget; Clock::now() < end;) {
    const auto start = Clock::now();
    for (std::size_t round = 0; round < rounds; ++round) {
      for (const std::string& sql : statements) decide(sql, access);
    }
    best = std::min<Microseconds>(best, Clock::now() - start);
  }
  return best.count() / static_cast<double>(rounds * statements.size());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::vector<std::string> statements;
  for (std::string sql; std::getline(std::cin, sql, '\0');) statements.push_back(sql);
  const Policy policy = Policy::read(Setting::parse(R"(
    version: 1
    roles: {analyst: {tables: {allow: [main.sales.*, main.ref.*], deny: [main.sales.secrets]}}}
    principals: {analyst: {roles: [analyst]}})",
                                                    "bench"));
  const Access& access = *policy.default_principal();

  const auto start = Clock::now();
  decide(statements.at(0), access);
  const Microseconds first = Clock::now() - start;

  const std::chrono::seconds budget(std::stoi(argv[1]));
  std::vector<double> means(std::stoul(argv[2]));
  {
    std::vector<std::jthread> threads;
    for (double& mean : means) threads.emplace_back([&] { mean = best_pass(statements, access, budget); });
  }
  const double per_microsecond =
      std::transform_reduce(means.begin(), means.end(), 0.0, std::plus(), [](double mean) { return 1 / mean; });
  std::cout << first.count() << ' ' << 1 / per_microsecond << '\n';
}
