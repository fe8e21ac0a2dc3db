// An HTTP server on loopback whose answers a test supplies.
#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <functional>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace sluice::proxy {

class ScriptedServer {
 public:
  struct Reply {
    std::string body;
    int status = 200;
    std::string headers;  // Each ends in "\r\n".
  };
  // Gets the whole request, one at a time. No reply drops the connection.
  using Script = std::function<std::optional<Reply>(const std::string& request)>;

  explicit ScriptedServer(Script script) : script_(std::move(script)), listener_(socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (bind(listener_, generic, size) != 0 || listen(listener_, 64) != 0) throw std::runtime_error("cannot listen");
    getsockname(listener_, generic, &size);
    url_ = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
    acceptor_ = std::jthread([this] {
      for (int peer = 0; (peer = accept(listener_, nullptr, nullptr)) >= 0;) {
        connections_.emplace_back(peer, std::jthread([this, peer] { serve(peer); }));
      }
    });
  }

  ~ScriptedServer() {
    shutdown(listener_, SHUT_RDWR);
    acceptor_.join();
    close(listener_);
    for (auto& [peer, thread] : connections_) {
      shutdown(peer, SHUT_RDWR);
      thread.join();
      close(peer);
    }
  }

  const std::string& url() const { return url_; }

  // How many requests had this text in them.
  std::ptrdiff_t count(std::string_view text) const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::count_if(requests_, [&](const std::string& request) { return request.contains(text); });
  }

 private:
  static bool is_whole(const std::string& request) {
    constexpr std::string_view label = "Content-Length: ";
    const std::size_t head = request.find("\r\n\r\n");
    if (head == std::string::npos) return false;
    const std::size_t length = request.find(label);
    return length > head || request.size() >= head + 4 + std::stoul(request.substr(length + label.size()));
  }

  void serve(int peer) {
    std::string request;
    std::array<char, 4096> buffer{};
    for (ssize_t size = 0; (size = read(peer, buffer.data(), buffer.size())) > 0;) {
      if (!is_whole(request.append(buffer.data(), static_cast<std::size_t>(size)))) continue;
      const std::scoped_lock lock(mutex_);
      const auto reply = script_(requests_.emplace_back(std::exchange(request, {})));
      if (!reply) break;
      const std::string text = "HTTP/1.1 " + std::to_string(reply->status) + " Scripted\r\n" + reply->headers +
                               "Content-Length: " + std::to_string(reply->body.size()) + "\r\n\r\n" + reply->body;
      send(peer, text.data(), text.size(), MSG_NOSIGNAL);
    }
    shutdown(peer, SHUT_RDWR);
  }

  Script script_;
  int listener_;
  std::string url_;
  mutable std::mutex mutex_;
  std::vector<std::string> requests_;
  std::vector<std::pair<int, std::jthread>> connections_;
  std::jthread acceptor_;
};

}  // namespace sluice::proxy
