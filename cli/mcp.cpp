#include <fcntl.h>
#include <unistd.h>

#include "cli/wiring.h"
#include "mcp/stdio.h"

namespace sluice::cli {

Exit mcp_command(const Source& source) {
  const int input = ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
  const int output = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
  if (input < 0 || output < 0) throw policy::ConfigError("`sluice mcp` needs an open stdin and stdout");
  // Whatever a library prints now goes to stderr, and cannot corrupt the protocol.
  ::dup2(STDERR_FILENO, STDOUT_FILENO);

  const auto settings = load_settings(source);
  proxy::Call caller = local_call(settings, source, "stdio");
  Services services(*settings, source, "mcp");
  mcp::GatedToolbox tools(services.gateway);
  mcp::Protocol protocol(tools);
  mcp::serve_stdio(protocol, std::move(caller), input, output);
  return Exit::done;
}

}  // namespace sluice::cli
