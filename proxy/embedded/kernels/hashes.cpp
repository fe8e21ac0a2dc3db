#include "proxy/embedded/kernels/hashes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <mutex>
#include <utility>

namespace sluice::proxy::embedded {
namespace {

template <typename T>
std::string_view bytes_of(const T& number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

template <typename T>
std::uint64_t take(std::string_view& bytes) {
  T word = 0;
  bytes.copy(reinterpret_cast<char*>(&word), sizeof word);
  bytes.remove_prefix(sizeof word);
  return word;
}

// MurmurHash3, except that Spark mixes each of the last bytes as a whole block.
std::uint32_t murmur(std::string_view bytes, std::uint32_t state) {
  for (std::string_view rest = bytes; !rest.empty(); rest.remove_prefix(rest.size() >= 4 ? 4 : 1)) {
    auto block = static_cast<std::uint32_t>(static_cast<std::int32_t>(static_cast<std::int8_t>(rest[0])));
    if (rest.size() >= 4) std::memcpy(&block, rest.data(), sizeof block);
    state = std::rotl(state ^ (std::rotl(block * 0xcc9e2d51, 15) * 0x1b873593), 13) * 5 + 0xe6546b64;
  }
  state ^= static_cast<std::uint32_t>(bytes.size());
  state = (state ^ state >> 16) * 0x85ebca6b;
  state = (state ^ state >> 13) * 0xc2b2ae35;
  return state ^ state >> 16;
}

std::uint64_t xxhash(std::string_view bytes, std::uint64_t seed) {
  constexpr std::uint64_t p1 = 0x9E3779B185EBCA87, p2 = 0xC2B2AE3D27D4EB4F, p3 = 0x165667B19E3779F9,
                          p4 = 0x85EBCA77C2B2AE63, p5 = 0x27D4EB2F165667C5;
  const auto mix = [](std::uint64_t lane, std::uint64_t word) { return std::rotl(lane + word * p2, 31) * p1; };
  const std::size_t size = bytes.size();
  std::uint64_t state = seed + p5;
  if (size >= 32) {
    std::array lanes{seed + p1 + p2, seed + p2, seed, seed - p1};
    while (bytes.size() >= 32) {
      for (std::uint64_t& lane : lanes) lane = mix(lane, take<std::uint64_t>(bytes));
    }
    state = std::rotl(lanes[0], 1) + std::rotl(lanes[1], 7) + std::rotl(lanes[2], 12) + std::rotl(lanes[3], 18);
    for (const std::uint64_t lane : lanes) state = (state ^ mix(0, lane)) * p1 + p4;
  }
  state += size;
  while (bytes.size() >= 8) state = std::rotl(state ^ mix(0, take<std::uint64_t>(bytes)), 27) * p1 + p4;
  if (bytes.size() >= 4) state = std::rotl(state ^ take<std::uint32_t>(bytes) * p1, 23) * p2 + p3;
  while (!bytes.empty()) state = std::rotl(state ^ take<std::uint8_t>(bytes) * p5, 11) * p1;
  state = (state ^ state >> 33) * p2;
  state = (state ^ state >> 29) * p3;
  return state ^ state >> 32;
}

bool is_narrow(const Type& type) {
  return type.kind <= Kind::integer || type.is(Kind::date) || type.is(Kind::year_month);
}

// In two's complement, high byte first, as Java's BigInteger has them.
std::string shortest_bytes(Int128 number) {
  std::string bytes(1, static_cast<char>(number));
  for (; number < -128 || number > 127; number >>= 8) bytes.insert(0, 1, static_cast<char>(number >> 8));
  return bytes;
}

template <typename State, State (*mix)(std::string_view, State)>
State hash(const Value& value, const Type& type, State state) {
  const auto of = [&](auto number) { return mix(bytes_of(number), state); };
  if (value.is_null()) return state;
  if (type.is(Kind::map)) throw Unsupported("a hash of the type " + name_of(type));
  if (type.precision > 18) return mix(shortest_bytes(value.wide()), state);
  if (type.is_nested()) {
    for (std::size_t i = 0; i < value.items().size(); ++i)
      state = hash<State, mix>(value.items()[i], type.children[type.is(Kind::array) ? 0 : i], state);
    return state;
  }
  if (type.is(Kind::string) || type.is(Kind::binary)) return mix(value.text(), state);
  if (type.is_floating()) {
    const double real = std::isnan(value.real()) ? std::numeric_limits<double>::quiet_NaN() : value.real() + 0.0;
    return type.is(Kind::float_) ? of(static_cast<float>(real)) : of(real);
  }
  return is_narrow(type) ? of(static_cast<std::int32_t>(value.whole())) : of(value.whole());
}

template <typename State, State (*mix)(std::string_view, State)>
Value hash_all(const Arguments& a) {
  State state = 42;
  for (std::size_t i = 0; i < a.size(); ++i) state = hash<State, mix>(a[i], a.types[i], state);
  return static_cast<std::make_signed_t<State>>(state);
}

// An xorshift generator behind the methods of java.util.Random.
class SeededRandom {
 public:
  explicit SeededRandom(std::int64_t seed) {
    const std::int64_t big_endian = std::byteswap(seed);
    const std::uint32_t low = murmur(bytes_of(big_endian), 0x3c074a61);
    state_ = std::uint64_t{murmur(bytes_of(big_endian), low)} << 32 | low;
  }

  double next(bool is_normal) {
    const std::scoped_lock lock(mutex_);
    if (!is_normal) return uniform();
    if (spare_) return *std::exchange(spare_, std::nullopt);
    while (true) {
      const double x = 2 * uniform() - 1, y = 2 * uniform() - 1, square = x * x + y * y;
      if (square >= 1 || square == 0) continue;
      const double factor = std::sqrt(-2 * std::log(square) / square);
      spare_ = y * factor;
      return x * factor;
    }
  }

 private:
  std::uint64_t bits(int count) {
    state_ ^= state_ << 21;
    state_ ^= state_ >> 35;
    state_ ^= state_ << 4;
    return state_ & ((std::uint64_t{1} << count) - 1);
  }

  double uniform() {
    const std::uint64_t high = bits(26) << 27;
    return static_cast<double>(high + bits(27)) * 0x1p-53;
  }

  std::mutex mutex_;
  std::uint64_t state_;
  std::optional<double> spare_;
};

constexpr NamedKernel kernels[] = {
    {"hash", hash_all<std::uint32_t, murmur>, Nulls::pass},
    {"xxhash64", hash_all<std::uint64_t, xxhash>, Nulls::pass},
};

}  // namespace

Kernel seeded_random(std::int64_t seed, bool is_normal) {
  return [numbers = std::make_shared<SeededRandom>(seed), is_normal](const Arguments&) -> Value {
    return numbers->next(is_normal);
  };
}

std::uint32_t slot_of(const Value& value, const Type& type, std::size_t count) {
  std::uint32_t code = 0;  // Java's hashCode.
  if (type.is(Kind::string)) {
    code = murmur(value.text(), 42);
  } else if (type.is_integral() || type.is_datetime() || type.is(Kind::double_)) {
    const auto word =
        type.is_floating() ? std::bit_cast<std::uint64_t>(value.real()) : static_cast<std::uint64_t>(value.whole());
    code = static_cast<std::uint32_t>(is_narrow(type) ? word : word ^ word >> 32);
  }
  const std::size_t slots = std::max<std::size_t>(64, std::bit_ceil(count * 10 / 7 + 1));
  return static_cast<std::uint32_t>(murmur(bytes_of(code), 0) % slots);
}

std::span<const NamedKernel> hash_kernels() { return kernels; }

}  // namespace sluice::proxy::embedded
