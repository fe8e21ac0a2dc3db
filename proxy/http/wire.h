// One client's bytes, with or without TLS. It always has a read under way, so it notices a hang-up while a call runs.
// Must be owned by a shared_ptr, and used only on its socket's executor, by one task at a time.
#pragma once

#include <array>
#include <boost/asio/ip/tcp.hpp>
#include <memory>
#include <string>

#include "proxy/condition.h"
#include "proxy/http/tls.h"
#include "proxy/outbox.h"

namespace sluice::proxy::http {

class Wire : public std::enable_shared_from_this<Wire> {
 public:
  explicit Wire(boost::asio::ip::tcp::socket socket);
  ~Wire();

  enum class Handshake { done, failed, plain_http };
  // After `plain_http` the wire can still send, without TLS.
  Task<Handshake> handshake(const TlsContext& context, Clock::duration patience);

  enum class Arrival { bytes, closed, late };
  enum class Phase { idle, in_request };
  // Waits for the inbox to grow.
  Task<Arrival> receive(Clock::time_point deadline, Phase phase);
  std::string& inbox() { return inbox_; }
  void keep_reading();

  // What is sent in one turn leaves in one write.
  void send(std::string_view first, std::string_view second = {});
  // False if the client has gone, or took nothing for as long as `patience`.
  Task<bool> flush(Clock::duration patience);
  // Reads on for a while after the last reply, since closing on unread bytes would destroy that reply in transit.
  Task<> linger();
  void close();

  // For a server that is stopping: the first shortens idle waits, the second all waits, and stops the call.
  void hurry();
  void abort();

  const std::string& address() const { return address_; }
  std::stop_token stop() const { return stop_.get_token(); }
  const SSL* tls_session() const;

 private:
  struct TlsStream;

  void write();

  boost::asio::ip::tcp::socket socket_;
  std::unique_ptr<TlsStream> tls_;
  std::string address_;
  Condition changed_;
  std::stop_source stop_;
  Clock::time_point idle_cutoff_ = Clock::time_point::max();
  Clock::time_point cutoff_ = Clock::time_point::max();

  std::array<char, 16'384> chunk_;
  std::string inbox_;
  Outbox outbox_;
  bool reading_ = false;
  bool writing_ = false;
  bool input_ended_ = false;
  bool output_failed_ = false;
};

}  // namespace sluice::proxy::http
