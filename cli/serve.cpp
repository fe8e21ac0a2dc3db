#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>
#include <iostream>
#include <thread>

#include "cli/serve_version.h"
#include "cli/wiring.h"
#include "mcp/streamable_http.h"
#include "proxy/compat/endpoints.h"
#include "proxy/cores.h"
#include "proxy/http/front_door.h"
#include "proxy/http/operations.h"
#include "proxy/http/server.h"
#include "proxy/identity/token.h"
#include "proxy/plain_text.h"

namespace sluice::cli {
namespace {

namespace http = proxy::http;
using namespace std::chrono_literals;

class Signals {
 public:
  Signals() : set_(loop_) {
    std::signal(SIGPIPE, SIG_IGN);
    for (const int number : {SIGHUP, SIGINT, SIGTERM}) set_.add(number, boost::asio::signal_set::flags::restart);
    listen();
  }

  // Zero if none came.
  int wait_for(std::chrono::milliseconds patience) {
    loop_.run_one_for(patience);
    return std::exchange(received_, 0);
  }

 private:
  void listen() {
    set_.async_wait([this](const boost::system::error_code&, int number) {
      received_ = number;
      listen();
    });
  }

  boost::asio::io_context loop_;
  boost::asio::signal_set set_;
  int received_ = 0;
};

bool asks_to_stop(int signal) { return signal == SIGINT || signal == SIGTERM; }

// The usual soft limit of 1,024 descriptors is below the default number of connections.
void allow_descriptors(std::uint64_t connections) {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  if (::setrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_max < connections + 512) {
    spdlog::warn("The system allows {} open files, too few for {} connections", limit.rlim_max, connections);
  }
}

std::string url_of(const http::Server& server, const http::Site& site) {
  return (site.tls ? "https://" : "http://") + server.address().text();
}

void print_demo_snippets(const std::string& host, const std::string& token) {
  const std::string url = host + "/mcp";
  std::cout << "token: " << token << "\n\nClaude Code:\n  claude mcp add --transport http sluice " << url
            << " --header \"Authorization: Bearer " << token << "\"\n\nCursor, and other clients that read mcp.json:\n"
            << R"(  {"mcpServers": {"sluice": {"url": ")" << url << R"(", "headers": {"Authorization": "Bearer )"
            << token << "\"}}}}\n\nDatabricks' SDKs, with any warehouse id:\n  export DATABRICKS_HOST=" << host
            << " DATABRICKS_TOKEN=" << token << '\n'
            << std::flush;
}

// The servers run on threads of their own. This thread only reloads and stops them, so it may block.
class Deployment {
 public:
  explicit Deployment(const ServeOptions& options)
      : options_(options),
        demo_token_(options.source.demo ? proxy::new_token() : ""),
        first_(load_first()),
        current_(first_),
        services_(*first_.settings, options.source, "serve"),
        tools_(services_.gateway),
        protocol_(tools_),
        endpoints_(services_.gateway, services_.warehouse->id()) {}

  // The server's threads cannot end while a statement runs on one.
  ~Deployment() { endpoints_.stop(); }

  void run() {
    listen();
    auto next_sweep = proxy::Clock::now();
    for (int signal = 0; !asks_to_stop(signal); signal = signals_.wait_for(200ms)) {
      if (signal == SIGHUP || watch_.has_settled_after_change()) reload();
      if (proxy::Clock::now() < next_sweep) continue;
      endpoints_.sweep();
      next_sweep = proxy::Clock::now() + 10s;
    }
    drain();
  }

 private:
  Version load_first() {
    Version version = load_version(options_, demo_token_, nullptr, watch_);
    if (version.settings->identity->admits_nobody()) {
      throw policy::ConfigError(
          "nobody could sign in: give a principal a `token_sha256` (see `sluice token new`), or set up `oidc`");
    }
    allow_descriptors(version.settings->server->limits.connections);
    return version;
  }

  std::shared_ptr<const http::Site> agents_site() {
    http::Routes routes = endpoints_.routes();
    routes["/mcp"].answer = [this](http::Exchange& exchange, proxy::Call call) {
      return mcp::answer_http(protocol_, exchange, std::move(call));
    };
    const http::FrontDoor door(current_.settings, current_.tls, current_.identifier, routes, services_.audit);
    return std::make_shared<const http::Site>(current_.settings->server->limits, current_.tls,
                                              [door](http::Exchange& exchange) { return door.handle(exchange); });
  }

  proxy::ListenAddress operators_address() const {
    return first_.metrics_listen.value_or(proxy::ListenAddress{.port = 9750});
  }

  std::shared_ptr<const http::Site> operators_site() {
    const auto obstacle = [this] {
      return draining_ ? "stopping" : services_.audit.is_ready() ? "" : "the audit log cannot be written";
    };
    const bool on_loopback = operators_address().is_loopback();
    return std::make_shared<const http::Site>(proxy::ConnectionLimits{.connections = 128, .transfer_time = 10s},
                                              on_loopback ? nullptr : current_.tls,
                                              http::Operations{services_.metrics, obstacle, on_loopback});
  }

  void listen() {
    const auto site = agents_site();
    agents_.emplace(first_.listen, site, proxy::cores());
    try {
      const auto other_site = operators_site();
      operators_.emplace(operators_address(), other_site, 1);
      spdlog::info("Metrics on {}/metrics", url_of(*operators_, *other_site));
    } catch (const policy::ConfigError& error) {
      // A second Sluice on one machine should not fail over a port that nobody asked for.
      if (first_.metrics_listen) throw;
      spdlog::warn("No metrics: {}; choose another address with --metrics-listen", error.what());
    }
    const std::string url = url_of(*agents_, *site);
    if (!demo_token_.empty()) print_demo_snippets(url, demo_token_);
    spdlog::info("Listening on {}/mcp", url);
  }

  void reload() {
    try {
      Version next = load_version(options_, demo_token_, &current_, watch_);
      if (!watch_.is_unchanged()) return;  // It is still being written, and will be read again when that has ended.
      check_reloadable(first_, next);
      current_ = std::move(next);
      // Recorded first, so that no record names a policy whose load comes later in the log.
      services_.audit.record_reload(*current_.settings);
      agents_->replace(agents_site());
      if (operators_) operators_->replace(operators_site());
      spdlog::info("Reloaded; the policy is now {}", current_.settings->policy_hash);
    } catch (const std::exception& error) {
      services_.audit.record_failed_reload(error.what());
      spdlog::error("Not reloaded, so the last good settings stay: {}", proxy::plain_text(error.what()));
    }
  }

  void drain() {
    draining_ = true;
    agents_->drain();
    spdlog::info("Stopping; calls that are running may finish");
    const auto deadline = proxy::Clock::now() + current_.settings->server->limits.drain_time;
    while (agents_->connections() > 0 && proxy::Clock::now() < deadline) {
      if (asks_to_stop(signals_.wait_for(20ms))) break;
    }
    endpoints_.stop();
    agents_.reset();
  }

  const ServeOptions& options_;
  const std::string demo_token_;
  FileWatch watch_;
  const Version first_;
  Version current_;
  Services services_;
  Signals signals_;
  mcp::GatedToolbox tools_;
  mcp::Protocol protocol_;
  proxy::compat::Endpoints endpoints_;
  std::atomic<bool> draining_ = false;
  std::optional<http::Server> operators_;
  std::optional<http::Server> agents_;
};

}  // namespace

Exit serve_command(const ServeOptions& options) {
  Deployment(options).run();
  return Exit::done;
}

}  // namespace sluice::cli
