#pragma once

#include "proxy/task.h"

namespace sluice::proxy {

// Starts a task that nobody waits for. Tasks start in the order of these calls. An exception is logged, and ends
// only that task.
void spawn(const boost::asio::any_io_executor& executor, Task<> task);

}  // namespace sluice::proxy
