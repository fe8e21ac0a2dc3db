// A kernel is a function of one row, written in C++ where DuckDB's own would not give Databricks' answer.
#pragma once

#include <atomic>
#include <functional>
#include <span>

#include "proxy/embedded/values/value.h"

namespace sluice::proxy::embedded {

// Thrown by a kernel that notices that its statement was stopped.
struct Interrupted : std::exception {};

struct Arguments {
  std::span<const Value> values;
  std::span<const Type> types;
  const Type& result;
  const std::atomic<bool>& stopped;

  const Value& operator[](std::size_t index) const { return values[index]; }
  std::size_t size() const { return values.size(); }
  std::int64_t whole(std::size_t index) const { return values[index].whole(); }
  double real(std::size_t index) const { return values[index].real(); }
  const std::string& text(std::size_t index) const { return values[index].text(); }
  const Value::List& items(std::size_t index) const { return values[index].items(); }
  // For loops that can take long on one row.
  void check_stop() const {
    if (stopped.load(std::memory_order_relaxed)) throw Interrupted();
  }
};

// For a position or length that Spark works out in 32 bits, with erratic results if it overflows.
void check_int(std::int64_t number);

using Kernel = std::function<Value(const Arguments&)>;

enum class Nulls {
  propagate,  // A NULL argument gives NULL, and the kernel is not called.
  pass,
};

struct NamedKernel {
  std::string_view name;
  Value (*run)(const Arguments&);
  Nulls nulls = Nulls::propagate;
};

// Throws if there is none: names come from the function table and the translator, never from a query.
const NamedKernel& kernel_named(std::string_view name);

std::span<const NamedKernel> number_kernels();
std::span<const NamedKernel> string_kernels();
std::span<const NamedKernel> encoding_kernels();
std::span<const NamedKernel> url_kernels();
std::span<const NamedKernel> format_kernels();
std::span<const NamedKernel> regex_kernels();
std::span<const NamedKernel> datetime_kernels();
std::span<const NamedKernel> pattern_kernels();
std::span<const NamedKernel> array_kernels();
std::span<const NamedKernel> map_kernels();
std::span<const NamedKernel> json_kernels();
std::span<const NamedKernel> schema_kernels();
std::span<const NamedKernel> variant_kernels();
std::span<const NamedKernel> hash_kernels();

}  // namespace sluice::proxy::embedded
