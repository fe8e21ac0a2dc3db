#include "proxy/spawn.h"

#include <spdlog/spdlog.h>

#include <boost/asio/co_spawn.hpp>

namespace sluice::proxy {

void spawn(const boost::asio::any_io_executor& executor, Task<> task) {
  boost::asio::co_spawn(executor, std::move(task), [](const std::exception_ptr& thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const std::exception& error) {
      spdlog::error("Internal error: {}", error.what());
    }
  });
}

}  // namespace sluice::proxy
