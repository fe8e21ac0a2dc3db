#include "proxy/compat/thrift/message.h"

#include <thrift/TApplicationException.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TBufferTransports.h>

namespace sluice::proxy::compat {
namespace {

namespace thrift = apache::thrift;
using thrift::transport::TMemoryBuffer;
using BinaryProtocol = thrift::protocol::TBinaryProtocolT<TMemoryBuffer>;

constexpr std::size_t most_elements = 10'000;

// Gives how many bytes are left.
template <typename Read>
std::size_t read_bytes(std::string_view bytes, Read read) {
  if (bytes.empty() || bytes.size() > thrift::TConfiguration::DEFAULT_MAX_MESSAGE_SIZE) {
    throw BadMessage("it is empty, cut short or too large");
  }
  const auto buffer = std::make_shared<TMemoryBuffer>(reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.begin())),
                                                      static_cast<std::uint32_t>(bytes.size()));
  BinaryProtocol protocol(buffer, static_cast<std::int32_t>(bytes.size()),
                          static_cast<std::int32_t>(std::min(bytes.size(), most_elements)), /*strict_read=*/true,
                          /*strict_write=*/true);
  try {
    read(protocol);
  } catch (const thrift::protocol::TProtocolException& error) {
    if (error.getType() != thrift::protocol::TProtocolException::SIZE_LIMIT) throw BadMessage(error.what());
    throw BadMessage("it is cut short, or has a list of more than " + std::to_string(most_elements) + " elements");
  } catch (const thrift::TException& error) {
    throw BadMessage(error.what());
  }
  return buffer->available_read();
}

template <typename Write>
std::string write_message(const std::string& method, thrift::protocol::TMessageType type, std::int32_t sequence,
                          Write write) {
  const auto buffer = std::make_shared<TMemoryBuffer>();
  BinaryProtocol protocol(buffer);
  protocol.writeMessageBegin(method, type, sequence);
  write(protocol);
  protocol.writeMessageEnd();
  return buffer->getBufferAsString();
}

}  // namespace

Message::Message(std::string_view bytes) {
  auto type = thrift::protocol::T_REPLY;
  const std::size_t left =
      read_bytes(bytes, [&](BinaryProtocol& protocol) { protocol.readMessageBegin(method_, type, sequence_); });
  if (type != thrift::protocol::T_CALL) throw BadMessage("it is not a call");
  arguments_ = bytes.substr(bytes.size() - left);
}

// Each method has one argument, its request.
void Message::read(thrift::TBase& request) const {
  read_bytes(arguments_, [&](BinaryProtocol& protocol) {
    std::string name;
    auto type = thrift::protocol::T_STOP;
    std::int16_t id = 0;
    protocol.readFieldBegin(name, type, id);
    if (type != thrift::protocol::T_STRUCT || id != 1) throw BadMessage("it has no request");
    request.read(&protocol);
    protocol.readFieldBegin(name, type, id);
    if (type != thrift::protocol::T_STOP) throw BadMessage("it has more than a request");
  });
}

std::string Message::reply(const thrift::TBase& response) const {
  return write_message(method_, thrift::protocol::T_REPLY, sequence_, [&](BinaryProtocol& protocol) {
    protocol.writeFieldBegin("success", thrift::protocol::T_STRUCT, 0);
    response.write(&protocol);
    protocol.writeFieldStop();
  });
}

std::string Message::exception(const std::string& text) const {
  return write_message(method_, thrift::protocol::T_EXCEPTION, sequence_,
                       [&](BinaryProtocol& protocol) { thrift::TApplicationException(text).write(&protocol); });
}

}  // namespace sluice::proxy::compat
