#include "proxy/http/connection.h"

#include <spdlog/spdlog.h>

#include <ctime>

#include "proxy/http/request_reader.h"
#include "proxy/http/wire.h"

namespace sluice::proxy::http {
namespace {

using namespace std::chrono_literals;

std::string_view date_line() {
  thread_local std::time_t formatted_at = 0;
  thread_local std::array<char, 64> line;
  if (const std::time_t now = std::time(nullptr); now != formatted_at) {
    std::tm parts;
    std::strftime(line.data(), line.size(), "Date: %a, %d %b %Y %H:%M:%S GMT\r\n", gmtime_r(&now, &parts));
    formatted_at = now;
  }
  return line.data();
}

std::string chunk(std::string_view part) {
  return part.empty() ? std::string() : fmt::format("{:x}\r\n{}\r\n", part.size(), part);
}

class Connection final : public Exchange {
 public:
  Connection(Wire& wire, Commons& commons) : wire_(wire), commons_(commons), site_(commons.site()) {}

  Task<> run(Welcome welcome) {
    auto handshake = Wire::Handshake::done;
    if (site_->tls) handshake = co_await wire_.handshake(*site_->tls, site_->limits.transfer_time);
    if (handshake == Wire::Handshake::failed) co_return;
    if (handshake == Wire::Handshake::plain_http) {
      send_reply(error_response(400, "bad_request", "This port speaks TLS; use an https:// address."));
    } else if (welcome == Welcome::turned_away) {
      add_header("Retry-After", "1");
      send_reply(error_response(503, "busy", "Sluice has as many connections as it allows. Try again in a second."));
    } else {
      co_await serve_requests();
      co_return;
    }
    if (co_await wire_.flush(site_->limits.transfer_time)) co_await wire_.linger();
  }

  std::string_view method() const override { return reader_.method(); }
  std::string_view path() const override { return reader_.path(); }
  std::string_view query() const override { return reader_.query(); }
  std::optional<std::string_view> header(std::string_view name) const override { return reader_.header(name); }
  const std::string& address() const override { return wire_.address(); }
  std::stop_token stop() const override { return wire_.stop(); }

  std::span<const std::string> certificate_names() override {
    // The authority may have been replaced, or the certificate may have expired, since the last request.
    if (wire_.tls_session() != nullptr && (site_->tls != names_judge_ || Clock::now() > names_judged_at_ + 10s)) {
      names_ = site_->tls->client_names(*wire_.tls_session());
      names_judge_ = site_->tls;
      names_judged_at_ = Clock::now();
    }
    return names_;
  }

  Task<std::expected<std::string, Response>> read_body() override {
    if (reader_.expects_continue()) wire_.send("HTTP/1.1 100 Continue\r\n\r\n");
    if (auto fault = co_await read(&RequestReader::read_body)) co_return std::unexpected(*std::move(fault));
    wire_.keep_reading();
    co_return reader_.take_body();
  }

  void keep_open_for(const std::string& principal) override {
    if (!claim_ || principal != claimant_) {
      claim_ = commons_.claim(principal, (site_->limits.connections + 1) / 2);
      claimant_ = principal;
    }
    keep_open_ = claim_ != nullptr;
  }

  void add_header(std::string_view name, std::string_view value) override {
    headers_.append(name).append(": ").append(value).append("\r\n");
  }

  bool can_stream() const override { return reader_.is_http_1_1(); }

  void stream(std::string_view content_type, std::string_view part) override {
    std::string start;
    if (!std::exchange(streaming_, true)) {
      add_header("Transfer-Encoding", "chunked");
      start = head(200, content_type);
    }
    wire_.send(start, chunk(part));
  }

 private:
  Task<> serve_requests() {
    // Only a client that has identified itself may idle for long.
    for (Clock::duration patience = site_->limits.transfer_time;; patience = site_->limits.idle_time) {
      site_.reset();  // An idle connection must not keep an old policy in memory.
      if (wire_.inbox().empty()) {
        const Wire::Arrival arrival = co_await wire_.receive(Clock::now() + patience, Wire::Phase::idle);
        if (arrival != Wire::Arrival::bytes) co_return;
      }
      const Response response = co_await answer();
      send_reply(response);
      if (!co_await wire_.flush(site_->limits.transfer_time)) co_return;
      if (!keep_open_) break;
    }
    co_await wire_.linger();
  }

  Task<Response> answer() {
    site_ = commons_.site();
    deadline_ = Clock::now() + site_->limits.transfer_time;
    headers_.clear();
    keep_open_ = streaming_ = omit_body_ = false;
    reader_.start(site_->limits);
    if (auto fault = co_await read(&RequestReader::read_head)) co_return *std::move(fault);
    omit_body_ = method() == "HEAD";
    try {
      co_return co_await site_->handler(*this);
    } catch (const std::exception& error) {
      spdlog::error("Internal error: {}", error.what());
    }
    keep_open_ = false;
    co_return error_response(500, "internal", "Internal error.");
  }

  Task<std::optional<Response>> read(std::expected<bool, Response> (RequestReader::*part)(std::string&)) {
    while (true) {
      auto whole = (reader_.*part)(wire_.inbox());
      if (!whole) co_return std::move(whole.error());
      if (*whole) co_return std::nullopt;
      const Wire::Arrival arrival = co_await wire_.receive(deadline_, Wire::Phase::in_request);
      if (arrival == Wire::Arrival::late) co_return error_response(408, "too_slow", "The request came too slowly.");
      if (arrival == Wire::Arrival::closed) co_return error_response(400, "bad_request", "The request is cut short.");
    }
  }

  void send_reply(const Response& response) {
    if (streaming_) return wire_.send(chunk(response.body), "0\r\n\r\n");
    if (response.status != 204) add_header("Content-Length", std::to_string(response.body.size()));
    const std::string start = head(response.status, response.body.empty() ? "" : response.content_type);
    wire_.send(start, omit_body_ ? std::string_view() : response.body);
  }

  std::string head(int status, std::string_view content_type) {
    keep_open_ = keep_open_ && reader_.allows_another() && !commons_.draining;
    if (!content_type.empty()) add_header("Content-Type", content_type);
    if (!keep_open_ || !reader_.is_http_1_1()) add_header("Connection", keep_open_ ? "keep-alive" : "close");
    return fmt::format("HTTP/1.1 {} {}\r\n{}{}Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\r\n",
                       status, reason_phrase(status), date_line(), headers_);
  }

  Wire& wire_;
  Commons& commons_;
  std::shared_ptr<const Site> site_;
  std::shared_ptr<void> claim_;
  std::string claimant_;
  std::vector<std::string> names_;
  std::shared_ptr<const TlsContext> names_judge_;
  Clock::time_point names_judged_at_;

  // Of the current request.
  RequestReader reader_;
  Clock::time_point deadline_;
  std::string headers_;
  bool keep_open_ = false;
  bool streaming_ = false;
  bool omit_body_ = false;
};

}  // namespace

std::shared_ptr<const Site> Commons::site() const {
  const std::lock_guard lock(mutex_);
  return site_;
}

void Commons::replace(std::shared_ptr<const Site> site) {
  const std::lock_guard lock(mutex_);
  site_.swap(site);
}

std::shared_ptr<void> Commons::claim(const std::string& principal, std::uint64_t most) {
  const std::lock_guard lock(mutex_);
  std::uint64_t& count = claims_[principal];
  if (count >= most) return nullptr;
  ++count;
  return {this, [principal](Commons* self) {
            const std::lock_guard release(self->mutex_);
            if (--self->claims_[principal] == 0) self->claims_.erase(principal);
          }};
}

Task<> serve_connection(Wire& wire, Commons& commons, Welcome welcome) {
  Connection connection(wire, commons);
  co_await connection.run(welcome);
}

}  // namespace sluice::proxy::http
