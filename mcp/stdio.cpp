#include "mcp/stdio.h"

#include <fcntl.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>

#include "proxy/condition.h"
#include "proxy/outbox.h"
#include "proxy/spawn.h"

namespace sluice::mcp {
namespace {

namespace asio = boost::asio;
using proxy::Task;

constexpr std::size_t max_message_bytes = 4'000'000;
// Past either of these, reading waits. The first is below the length of the limiter's queue, so that a client may send
// any number of calls at once.
constexpr std::size_t max_unanswered = 128;
constexpr std::size_t max_unsent_bytes = 64'000'000;

// Asio makes a descriptor non-blocking, and the shell that shares it would inherit that.
class Descriptor : public asio::posix::stream_descriptor {
 public:
  Descriptor(asio::io_context& loop, int number)
      : asio::posix::stream_descriptor(loop, number), flags_(::fcntl(number, F_GETFL)) {}
  ~Descriptor() { ::fcntl(native_handle(), F_SETFL, flags_); }

 private:
  int flags_;
};

class Session {
 public:
  Session(asio::io_context& loop, Protocol& protocol, proxy::Call caller, int input, int output)
      : protocol_(protocol),
        channel_{.caller = std::move(caller), .notify = [this](std::string_view json) { send(json); }},
        input_(loop, input),
        output_(loop, output),
        signals_(loop, SIGTERM, SIGINT),
        changed_(loop.get_executor()) {
    channel_.caller.stop = stop_.get_token();
    signals_.async_wait([this](const boost::system::error_code& error, int) {
      if (!error) abandon();
    });
  }

  Task<> run() {
    co_await read_lines();
    while (unanswered_ > 0 || writing_) co_await changed_.wait();
    signals_.cancel();
  }

 private:
  Task<> read_lines() {
    std::vector<char> chunk(65'536);
    while (!stop_.stop_requested()) {
      const auto [error, count] = co_await input_.async_read_some(asio::buffer(chunk), asio::as_tuple);
      if (error) break;
      for (std::string_view rest(chunk.data(), count); !rest.empty();) {
        const std::size_t end = rest.find('\n');
        extend_line(rest.substr(0, end));
        if (end == std::string_view::npos) break;
        rest.remove_prefix(end + 1);
        while (is_behind()) co_await changed_.wait();
        end_line();
      }
    }
    end_line();
  }

  bool is_behind() const {
    return !stop_.stop_requested() && (unanswered_ >= max_unanswered || outbox_.size() > max_unsent_bytes);
  }

  void extend_line(std::string_view text) {
    if (skipping_) return;
    line_ += text;
    if (line_.size() <= max_message_bytes) return;
    send(error_reply("null", {ErrorCode::invalid_request,
                              "The message is larger than " + std::to_string(max_message_bytes) + " bytes."}));
    line_.clear();
    skipping_ = true;
  }

  void end_line() {
    skipping_ = false;
    std::string line = std::exchange(line_, {});
    if (stop_.stop_requested() || line.find_first_not_of(" \t\r") == std::string::npos) return;
    ++unanswered_;
    proxy::spawn(input_.get_executor(), answer(std::move(line)));
  }

  Task<> answer(std::string line) {
    try {
      const Reply reply = co_await protocol_.answer(std::move(line), channel_);
      if (!reply.json.empty()) send(reply.json);
    } catch (const std::exception&) {
      send(error_reply("null", {ErrorCode::internal, "Internal error."}));
    }
    --unanswered_;
    changed_.notify();
  }

  void send(std::string_view json) {
    outbox_.add(json);
    outbox_.add("\n");
    if (!writing_) write();
  }

  void write() {
    writing_ = !outbox_.empty() && !stop_.stop_requested();
    changed_.notify();
    if (!writing_) return;
    output_.async_write_some(asio::buffer(outbox_.front()), [this](boost::system::error_code error, std::size_t count) {
      if (error) abandon();
      outbox_.consume(count);
      write();
    });
  }

  void abandon() {
    stop_.request_stop();
    input_.cancel();
    output_.cancel();
    changed_.notify();
  }

  Protocol& protocol_;
  Channel channel_;
  Descriptor input_;
  Descriptor output_;
  asio::signal_set signals_;
  proxy::Condition changed_;
  std::stop_source stop_;

  std::string line_;
  bool skipping_ = false;  // The rest of a line that was too long.
  std::size_t unanswered_ = 0;
  proxy::Outbox outbox_;
  bool writing_ = false;
};

}  // namespace

void serve_stdio(Protocol& protocol, proxy::Call caller, int input, int output) {
  std::signal(SIGPIPE, SIG_IGN);
  asio::io_context loop(1);
  Session session(loop, protocol, std::move(caller), input, output);
  proxy::spawn(loop.get_executor(), session.run());
  loop.run();
}

}  // namespace sluice::mcp
