#include "mcp/protocol.h"

#include <gtest/gtest.h>

#include <boost/asio/io_context.hpp>
#include <boost/json/parse.hpp>
#include <fstream>
#include <sstream>

#include "mcp/echo_toolbox.h"
#include "proxy/spawn.h"

namespace sluice::mcp {
namespace {

namespace json = boost::json;

bool holds(const json::value& actual, const json::value& wanted) {
  if (wanted.is_array() && actual.is_array()) return std::ranges::equal(actual.get_array(), wanted.get_array(), holds);
  if (!wanted.is_object() || !actual.is_object()) return actual == wanted;
  return std::ranges::all_of(wanted.get_object(), [&](const auto& member) {
    const json::value* found = actual.get_object().if_contains(member.key());
    return found != nullptr ? holds(*found, member.value()) : member.value() == "ABSENT";
  });
}

std::string with_meta(std::string message) {
  constexpr std::string_view meta = R"("_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",)"
                                    R"("io.modelcontextprotocol/clientCapabilities":{}})";
  const std::size_t place = message.find("META");
  return place == std::string::npos ? message : message.replace(place, 4, meta);
}

class McpProtocol : public testing::Test {
 protected:
  Reply ask(const std::string& message, const std::string& headers = "") {
    std::string version, method, name;
    std::istringstream(headers) >> version >> method >> name;
    const auto given = [](std::string_view text) { return text.empty() ? std::nullopt : std::optional(text); };
    Channel fresh{.caller = channel.caller, .revision = version};
    if (!headers.empty()) fresh.http = MirroredHeaders{given(version), given(method), given(name)};
    return proxy::run_blocking(protocol.answer(with_meta(message), fresh));
  }

  // Runs until the message is answered or waits.
  void send(std::string message, Channel& from) {
    proxy::spawn(loop.get_executor(), collect(std::move(message), from));
    loop.restart();
    loop.poll();
  }
  proxy::Task<> collect(std::string message, Channel& from) {
    const Reply reply = co_await protocol.answer(std::move(message), from);
    if (!reply.json.empty()) sent.push_back(json::parse(reply.json));
  }

  const std::string wait = R"({"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"run_sql",
                               "arguments":{"query":"wait"},"_meta":{"progressToken":"p"}}})";
  const std::string cancel = R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}})";

  EchoToolbox tools;
  Protocol protocol{tools};
  Channel channel{.caller = EchoToolbox::caller()};
  std::vector<json::value> sent;
  boost::asio::io_context loop;
};

TEST_F(McpProtocol, AnswersEachCase) {
  std::ifstream file("tests/mcp/protocol_cases.txt");
  int cases = 0;
  for (std::string line, message, headers; std::getline(file, line);) {
    if (line.starts_with('@')) headers = line.substr(2);
    if (line.starts_with('>')) message = line.substr(2);
    if (!line.starts_with('<')) continue;
    const Reply reply = ask(message, std::exchange(headers, ""));
    SCOPED_TRACE(message + "\ngave " + reply.json);
    EXPECT_EQ(std::to_string(reply.http_status), line.substr(2, 3));
    EXPECT_TRUE(line.size() == 5 ? reply.json.empty() : holds(json::parse(reply.json), json::parse(line.substr(5))));
    ++cases;
  }
  EXPECT_GT(cases, 30);
}

TEST_F(McpProtocol, PassesWrongCallsThroughTheGateToo) {
  ask(R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"nonsense"}})");
  ask(R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"run_sql"}})");
  EXPECT_EQ(tools.served.size(), 2U);
}

TEST_F(McpProtocol, TellsTheGateWhoCalls) {
  send(R"({"jsonrpc":"2.0","id":1,"method":"initialize","params":{"clientInfo":{"name":"desk","version":"2"}}})",
       channel);
  send(R"({"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"run_sql",
           "_meta":{"traceparent":"00-0123456789abcdef0123456789abcdef-0123456789abcdef-01"}}})",
       channel);
  EXPECT_EQ(tools.served.at(0).client, "desk/2");
  EXPECT_EQ(tools.served.at(0).trace_id, "0123456789abcdef0123456789abcdef");
}

TEST_F(McpProtocol, ReportsProgressAndSaysNothingAfterACancellation) {
  channel.notify = [this](std::string_view text) { sent.push_back(json::parse(text)); };
  send(wait, channel);
  ASSERT_FALSE(sent.empty());
  EXPECT_EQ(sent[0].at("params"), json::parse(R"({"progressToken":"p","progress":1,"message":"Starting."})"));
  send(cancel, channel);
  sent.clear();
  loop.run();
  EXPECT_TRUE(tools.served.at(0).stop.stop_requested());
  EXPECT_TRUE(sent.empty());
}

TEST_F(McpProtocol, CancelsOnlyTheCallersOwnCall) {
  Channel stranger{.caller = channel.caller, .scope = "stranger"};
  send(wait, channel);
  send(cancel, stranger);
  EXPECT_FALSE(tools.served.at(0).stop.stop_requested());
  send(cancel, channel);
  EXPECT_TRUE(tools.served.at(0).stop.stop_requested());
}

}  // namespace
}  // namespace sluice::mcp
