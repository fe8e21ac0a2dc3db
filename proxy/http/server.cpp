#include "proxy/http/server.h"

#include <spdlog/spdlog.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/scope/scope_exit.hpp>
#include <deque>
#include <thread>
#include <unordered_set>

#include "proxy/http/connection.h"
#include "proxy/http/wire.h"
#include "proxy/spawn.h"

namespace sluice::proxy::http {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

// So many connections past the limit are told why; any more are only closed.
constexpr std::size_t max_turned_away = 256;

// One thread and its connections, which no other thread touches.
struct Loop {
  asio::io_context context{1};
  asio::executor_work_guard<asio::io_context::executor_type> work = asio::make_work_guard(context);
  std::unordered_set<Wire*> wires;
  std::jthread thread;
};

}  // namespace

struct Server::State {
  explicit State(unsigned threads) : loops(threads), acceptor(loops.front().context) {}

  Commons commons;
  std::atomic<bool> aborting = false;
  std::atomic<std::size_t> served = 0;
  std::atomic<std::size_t> turned_away = 0;
  std::deque<Loop> loops;
  tcp::acceptor acceptor;
  ListenAddress address;

  Task<> accept() {
    for (std::size_t turn = 0; acceptor.is_open(); ++turn) {
      Loop& loop = loops[turn % loops.size()];
      tcp::socket socket(loop.context);
      const auto [error] = co_await acceptor.async_accept(socket, asio::as_tuple);
      if (!error) {
        admit(std::move(socket), loop);
      } else if (acceptor.is_open()) {
        spdlog::warn("Cannot accept a connection: {}", error.message());
        co_await sleep_for(std::chrono::milliseconds(100), std::stop_token());
      }
    }
  }

  void admit(tcp::socket socket, Loop& loop) {
    const Welcome welcome = served < commons.site()->limits.connections ? Welcome::served : Welcome::turned_away;
    if (welcome == Welcome::turned_away && turned_away >= max_turned_away) return;
    ++count_of(welcome);
    spawn(loop.context.get_executor(), serve(std::move(socket), loop, welcome));
  }

  std::atomic<std::size_t>& count_of(Welcome welcome) { return welcome == Welcome::served ? served : turned_away; }

  Task<> serve(tcp::socket socket, Loop& loop, Welcome welcome) {
    const auto wire = std::make_shared<Wire>(std::move(socket));
    loop.wires.insert(wire.get());
    const boost::scope::scope_exit leave([&] {
      loop.wires.erase(wire.get());
      --count_of(welcome);
      wire->close();
    });
    pass_on_stop(*wire);
    co_await serve_connection(*wire, commons, welcome);
  }

  void pass_on_stop(Wire& wire) const {
    if (commons.draining) wire.hurry();
    if (aborting) wire.abort();
  }
};

Server::Server(const ListenAddress& address, std::shared_ptr<const Site> site, unsigned threads)
    : state_(std::make_unique<State>(threads)) {
  try {
    state_->acceptor =
        tcp::acceptor(state_->loops.front().context, {asio::ip::make_address(address.host), address.port});
  } catch (const boost::system::system_error& error) {
    throw policy::ConfigError("cannot listen on " + address.text() + ": " + error.code().message());
  }
  state_->address = {.host = address.host, .port = state_->acceptor.local_endpoint().port()};
  state_->commons.replace(std::move(site));
  spawn(state_->acceptor.get_executor(), state_->accept());
  for (Loop& loop : state_->loops) loop.thread = std::jthread([&loop] { loop.context.run(); });
}

Server::~Server() {
  state_->aborting = true;
  drain();
  // In order, since the first loop hands connections to the others.
  for (Loop& loop : state_->loops) {
    loop.work.reset();
    loop.thread.join();
  }
}

const ListenAddress& Server::address() const { return state_->address; }
void Server::replace(std::shared_ptr<const Site> site) { state_->commons.replace(std::move(site)); }
std::size_t Server::connections() const { return state_->served; }

void Server::drain() {
  State& state = *state_;
  state.commons.draining = true;
  asio::post(state.loops.front().context, [&state] { state.acceptor.close(); });
  for (Loop& loop : state.loops) {
    asio::post(loop.context, [&state, &loop] {
      for (Wire* wire : loop.wires) state.pass_on_stop(*wire);
    });
  }
}

}  // namespace sluice::proxy::http
