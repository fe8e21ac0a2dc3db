#pragma once

#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace sluice::cli {

// What may follow the words of a command line, for a shell to choose from. Nothing if that is free text or a file.
std::vector<std::string> completions(const CLI::App& program, std::span<const std::string> words);

}  // namespace sluice::cli
