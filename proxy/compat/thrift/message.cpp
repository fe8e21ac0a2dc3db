#include "proxy/compat/thrift/message.h"

#include <thrift/TApplicationException.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include <algorithm>

namespace sluice::proxy::compat {
namespace {

namespace thrift = apache::thrift;
using thrift::protocol::TProtocol;
using thrift::transport::TMemoryBuffer;
using BinaryProtocol = thrift::protocol::TBinaryProtocolT<TMemoryBuffer>;

constexpr std::size_t most_elements = 10'000;

// The library turns any byte into a TType, which is undefined for most. This looks at each one first.
class CheckedProtocol final : public BinaryProtocol {
 public:
  using BinaryProtocol::BinaryProtocol;
  using TType = thrift::protocol::TType;

  std::uint32_t readFieldBegin_virt(std::string& name, TType& type, std::int16_t& id) override {
    check_types(1);
    return readFieldBegin(name, type, id);
  }
  std::uint32_t readListBegin_virt(TType& type, std::uint32_t& size) override {
    check_types(1);
    return readListBegin(type, size);
  }
  std::uint32_t readSetBegin_virt(TType& type, std::uint32_t& size) override { return readListBegin_virt(type, size); }
  std::uint32_t readMapBegin_virt(TType& key, TType& value, std::uint32_t& size) override {
    check_types(2);
    return readMapBegin(key, value, size);
  }
  std::uint32_t skip_virt(TType type) override { return thrift::protocol::skip<TProtocol>(*this, type); }

 private:
  void check_types(std::uint32_t count) {
    std::uint32_t available = count;
    const std::uint8_t* types = trans_->borrow(nullptr, &available);
    if (types == nullptr) throw BadMessage("it is cut short");
    if (*std::max_element(types, types + count) > thrift::protocol::T_LIST) throw BadMessage("a type is unknown");
  }
};

// Gives how many bytes are left.
template <typename Read>
std::size_t read_bytes(std::string_view bytes, Read read) {
  if (bytes.empty() || bytes.size() > thrift::TConfiguration::DEFAULT_MAX_MESSAGE_SIZE) {
    throw BadMessage("it is empty, cut short or too large");
  }
  const auto buffer = std::make_shared<TMemoryBuffer>(reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.begin())),
                                                      static_cast<std::uint32_t>(bytes.size()));
  CheckedProtocol protocol(buffer, static_cast<std::int32_t>(bytes.size()),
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
  if (!bytes.starts_with(std::string_view("\x80\x01\x00\x01", 4))) throw BadMessage("it does not start as one");
  auto type = thrift::protocol::T_CALL;
  const std::size_t left =
      read_bytes(bytes, [&](TProtocol& protocol) { protocol.readMessageBegin(method_, type, sequence_); });
  arguments_ = bytes.substr(bytes.size() - left);
}

// Each method has one argument, its request.
void Message::read(thrift::TBase& request) const {
  read_bytes(arguments_, [&](TProtocol& protocol) {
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
