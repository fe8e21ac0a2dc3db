// The envelope of one Thrift call and its reply, in the binary protocol.
#pragma once

#include <thrift/TBase.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace sluice::proxy::compat {

struct BadMessage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Message {
 public:
  // Both throw BadMessage. No size that a message claims is believed beyond the bytes that it has.
  explicit Message(std::string_view bytes);
  template <typename Request>
  Request request() const {
    Request request;
    read(request);
    return request;
  }

  const std::string& method() const { return method_; }
  std::string reply(const apache::thrift::TBase& response) const;
  // For a call that has no response of its own to carry an error.
  std::string exception(const std::string& text) const;

 private:
  void read(apache::thrift::TBase& request) const;

  std::string_view arguments_;
  std::string method_;
  std::int32_t sequence_ = 0;
};

}  // namespace sluice::proxy::compat
