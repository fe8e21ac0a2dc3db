#include "proxy/http/wire.h"

#include <boost/asio/ssl/error.hpp>
#include <boost/asio/ssl/stream.hpp>

namespace sluice::proxy::http {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

struct Wire::TlsStream : asio::ssl::stream<tcp::socket&> {
  using asio::ssl::stream<tcp::socket&>::stream;
};

Wire::Wire(tcp::socket socket) : socket_(std::move(socket)), changed_(socket_.get_executor()) {
  error_code ignored;
  address_ = socket_.remote_endpoint(ignored).address().to_string();
  std::ignore = socket_.set_option(tcp::no_delay(true), ignored);
}

Wire::~Wire() = default;

Task<Wire::Handshake> Wire::handshake(const TlsContext& context, Clock::duration patience) {
  tls_ = std::make_unique<TlsStream>(socket_, context.new_session());
  const auto outcome = std::make_shared<std::optional<error_code>>();
  tls_->async_handshake(asio::ssl::stream_base::server, [self = shared_from_this(), outcome](error_code error) {
    *outcome = error;
    self->changed_.notify();
  });
  for (auto deadline = Clock::now() + patience; !outcome->has_value();) {
    deadline = std::min(deadline, idle_cutoff_);
    if (Clock::now() >= deadline) co_return Handshake::failed;
    co_await changed_.wait_until(deadline);
  }
  const error_code error = **outcome;
  if (!error) co_return Handshake::done;
  tls_.reset();
  const bool is_http = error.category() == asio::error::get_ssl_category() &&
                       ERR_GET_REASON(static_cast<unsigned>(error.value())) == SSL_R_HTTP_REQUEST;
  co_return is_http ? Handshake::plain_http : Handshake::failed;
}

Task<Wire::Arrival> Wire::receive(Clock::time_point deadline, Phase phase) {
  for (const std::size_t before = inbox_.size(); inbox_.size() == before;) {
    if (input_ended_) co_return Arrival::closed;
    deadline = std::min(deadline, phase == Phase::idle ? idle_cutoff_ : cutoff_);
    if (Clock::now() >= deadline) co_return Arrival::late;
    keep_reading();
    co_await changed_.wait_until(deadline);
  }
  co_return Arrival::bytes;
}

void Wire::keep_reading() {
  if (reading_ || input_ended_) return;
  reading_ = true;
  auto on_read = [this, self = shared_from_this()](error_code error, std::size_t count) {
    reading_ = false;
    inbox_.append(chunk_.data(), count);
    changed_.notify();
    if (error) {
      input_ended_ = true;
      stop_.request_stop();
    } else if (inbox_.size() < chunk_.size()) {
      keep_reading();
    }
  };
  if (tls_) {
    tls_->async_read_some(asio::buffer(chunk_), std::move(on_read));
  } else {
    socket_.async_read_some(asio::buffer(chunk_), std::move(on_read));
  }
}

void Wire::send(std::string_view first, std::string_view second) {
  if (output_failed_) return;
  outbox_.add(first);
  outbox_.add(second);
  if (!writing_) write();
}

void Wire::write() {
  writing_ = !outbox_.empty() && !output_failed_;
  if (!writing_) return;
  auto on_written = [this, self = shared_from_this()](error_code error, std::size_t count) {
    outbox_.consume(count);
    changed_.notify();
    if (error) {
      output_failed_ = true;
      stop_.request_stop();
    }
    write();
  };
  if (tls_) {
    tls_->async_write_some(asio::buffer(outbox_.front()), std::move(on_written));
  } else {
    socket_.async_write_some(asio::buffer(outbox_.front()), std::move(on_written));
  }
}

Task<bool> Wire::flush(Clock::duration patience) {
  while (writing_) {
    auto deadline = Clock::now() + patience;
    for (const std::size_t before = outbox_.size(); writing_ && outbox_.size() == before;) {
      deadline = std::min(deadline, cutoff_);
      if (Clock::now() >= deadline) co_return false;
      co_await changed_.wait_until(deadline);
    }
  }
  co_return !output_failed_;
}

Task<> Wire::linger() {
  error_code ignored;
  std::ignore = socket_.shutdown(tcp::socket::shutdown_send, ignored);
  const auto deadline = Clock::now() + 5s;
  do {
    inbox_.clear();
  } while (co_await receive(deadline, Phase::idle) == Arrival::bytes);
}

void Wire::close() {
  error_code ignored;
  std::ignore = socket_.close(ignored);
}

void Wire::hurry() {
  // Long enough for a request that is already on its way.
  idle_cutoff_ = std::min(idle_cutoff_, Clock::now() + 500ms);
  changed_.notify();
}

void Wire::abort() {
  cutoff_ = std::min(cutoff_, Clock::now() + 2s);
  hurry();
  stop_.request_stop();
}

const SSL* Wire::tls_session() const { return tls_ ? tls_->native_handle() : nullptr; }

}  // namespace sluice::proxy::http
