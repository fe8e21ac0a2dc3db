#include <CLI/CLI.hpp>

#include "proxy/version.h"

int main(int argc, char** argv) {
  CLI::App app("A policy-enforcing SQL proxy for AI agents", "sluice");
  app.set_version_flag("--version", "sluice " + std::string(sluice::proxy::version()));
  CLI11_PARSE(app, argc, argv);
}
