// Values into and out of DuckDB's column vectors.
#pragma once

#include <span>

#include "proxy/embedded/engine/duckdb_api.h"
#include "proxy/embedded/values/value.h"

namespace sluice::proxy::embedded {

duck::OwnedType logical_type_of(const Type& type);

// Reads a flat vector, while the chunk that owns it lives.
class VectorReader {
 public:
  // Throws if the vector does not hold what storage_of(type) names.
  VectorReader(duck::Vector* vector, const Type& type);

  Value at(duck::Index row) const;

 private:
  duck::TypeId id_;
  int whole_bytes_ = 0;
  void* data_;
  const std::uint64_t* validity_;
  std::vector<VectorReader> children_;
};

// Fills a fresh vector of the type's storage.
void write_vector(duck::Vector* vector, const Type& type, std::span<const Value* const> values);

}  // namespace sluice::proxy::embedded
