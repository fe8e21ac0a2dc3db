// What follows from Spark's hash functions, apart from the kernels that are named in the function table.
#pragma once

#include "proxy/embedded/kernels/kernel.h"

namespace sluice::proxy::embedded {

// Gives the numbers of rand(seed) or randn(seed) in turn, as Spark does in its first partition.
Kernel seeded_random(std::int64_t seed, bool is_normal);

// Where Spark's table of `count` different values would put this one, collisions aside. That settles its ties.
std::uint32_t slot_of(const Value& value, const Type& type, std::size_t count);

}  // namespace sluice::proxy::embedded
