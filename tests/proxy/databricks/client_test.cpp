#include "proxy/http/client.h"

#include <gtest/gtest.h>

#include <latch>

#include "scripted_server.h"

namespace sluice::proxy::http {
namespace {

using Reply = std::optional<ScriptedServer::Reply>;

TEST(Client, PlainHttpGoesOnlyToLoopback) {
  for (const char* url : {"https://example.com", "http://localhost:1", "HTTP://127.0.0.2/x", "http://[::1]:80"}) {
    EXPECT_TRUE(may_contact(url)) << url;
  }
  for (const char* url : {"http://example.com", "http://127.0.0.1.example.com", "http://localhost@example.com",
                          "http://example.com#@localhost", "ftp://localhost", "file:///x", "example.com", ""}) {
    EXPECT_FALSE(may_contact(url)) << url;
  }
}

TEST(Client, GivesStatusHeadersAndBodyAndFollowsNoRedirect) {
  ScriptedServer server([](const std::string&) { return Reply({"moved", 302, "Location: /other\r\n"}); });
  const auto response = run_blocking(Client().send({.url = server.url(), .headers = {{"x-name", "value"}}}));
  ASSERT_TRUE(response) << response.error().message;
  EXPECT_EQ(response->status, 302);
  EXPECT_EQ(response->headers.at("location"), "/other");
  EXPECT_EQ(response->body, "moved");
  EXPECT_EQ(server.count("x-name: value\r\n"), 1);
}

TEST(Client, APostOnAKeptConnectionThatDiesIsNotRepeated) {
  ScriptedServer server(
      [](const std::string& request) { return request.starts_with("GET") ? Reply({"ok"}) : Reply(); });
  Client client;
  ASSERT_TRUE(run_blocking(client.send({.url = server.url()})));
  const auto response = run_blocking(client.send({.method = "POST", .url = server.url(), .body = "once"}));
  ASSERT_FALSE(response);
  EXPECT_TRUE(response.error().maybe_received);
  EXPECT_EQ(server.count("POST"), 1);
}

TEST(Client, KnowsWhenNothingWasSent) {
  ScriptedServer server([](const std::string&) { return Reply({"ok"}); });
  // The handshake cannot succeed, since this server speaks no TLS.
  const ClientRequest unanswered{.url = "https" + server.url().substr(4), .timeout = std::chrono::milliseconds(100)};
  const ClientRequest split{.url = server.url(), .headers = {{"a", "b\r\nc: d"}}};
  for (const ClientRequest& request : {unanswered, split}) {
    const auto response = run_blocking(Client({}, {.exceptions = "*"}).send(request));
    ASSERT_FALSE(response);
    EXPECT_FALSE(response.error().maybe_received);
  }
}

TEST(Client, BoundsTheReply) {
  ScriptedServer server([](const std::string&) { return Reply({"12345"}); });
  Client client;
  EXPECT_TRUE(run_blocking(client.send({.url = server.url(), .max_response_bytes = 5})));
  const auto response = run_blocking(client.send({.url = server.url(), .max_response_bytes = 4}));
  ASSERT_FALSE(response);
  EXPECT_EQ(response.error().message, "the reply is larger than 4 bytes");
}

TEST(Client, StopsOnRequest) {
  std::stop_source stop;
  std::latch returned(1);
  ScriptedServer server([&](const std::string&) {
    stop.request_stop();
    returned.wait();
    return Reply();
  });
  const auto response = run_blocking(Client().send({.url = server.url()}, stop.get_token()));
  returned.count_down();
  ASSERT_FALSE(response);
  EXPECT_EQ(response.error().message, "the request was cancelled");
}

}  // namespace
}  // namespace sluice::proxy::http
