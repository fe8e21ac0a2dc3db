#include "mcp/progress.h"

#include "proxy/result_set.h"
#include "proxy/spawn.h"

namespace sluice::mcp {

struct Progress::State {
  std::string token_json;
  Notify notify;
  std::stop_token cancelled;
  std::stop_source finished;
  std::string message = "Still running.";
  std::uint64_t count = 0;

  void send() {
    if (cancelled.stop_requested()) return;
    std::string json = R"({"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":)" + token_json +
                       R"(,"progress":)" + std::to_string(++count) + R"(,"message":)";
    proxy::append_json_string(json, message);
    notify(json + "}}");
  }

  static proxy::Task<> repeat(std::shared_ptr<State> state) {
    while (co_await proxy::sleep_for(std::chrono::seconds(2), state->finished.get_token())) state->send();
  }
};

Progress::Progress(const boost::asio::any_io_executor& executor, std::string token_json, Notify notify,
                   std::stop_token stop)
    : state_(std::make_shared<State>(std::move(token_json), std::move(notify), std::move(stop))) {
  proxy::spawn(executor, State::repeat(state_));
}

Progress::~Progress() { state_->finished.request_stop(); }

void Progress::report(std::string_view message) {
  state_->message = message;
  state_->send();
}

}  // namespace sluice::mcp
