#include "proxy/task.h"

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace sluice::proxy {

namespace asio = boost::asio;

Task<> suspend(std::move_only_function<void(Wake)> start) {
  auto initiate = [](auto handler, std::move_only_function<void(Wake)> begin) {
    // Tracked work keeps the event loop running while another thread holds the handler.
    auto executor = asio::prefer(asio::get_associated_executor(handler), asio::execution::outstanding_work.tracked);
    begin([executor, resume = std::move(handler)]() mutable { asio::post(executor, std::move(resume)); });
  };
  return asio::async_initiate<const asio::use_awaitable_t<>&, void()>(initiate, asio::use_awaitable, std::move(start));
}

Task<bool> sleep_for(Clock::duration duration, std::stop_token stop) {
  if (stop.stop_requested()) co_return false;
  const auto timer = std::make_shared<asio::steady_timer>(co_await asio::this_coro::executor, duration);
  const std::stop_callback on_stop(stop, [&timer] { asio::post(timer->get_executor(), [timer] { timer->cancel(); }); });
  co_await timer->async_wait(asio::as_tuple(asio::use_awaitable));
  co_return !stop.stop_requested();
}

void run_blocking(Task<> task) {
  asio::io_context loop(1);
  asio::co_spawn(loop, std::move(task), [](const std::exception_ptr& error) {
    if (error) std::rethrow_exception(error);
  });
  loop.run();
}

}  // namespace sluice::proxy
