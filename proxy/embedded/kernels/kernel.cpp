#include "proxy/embedded/kernels/kernel.h"

#include <map>
#include <utility>

namespace sluice::proxy::embedded {

void check_int(std::int64_t number) {
  if (!std::in_range<std::int32_t>(number)) throw Unsupported("a position or length so near the end of INT's range");
}

const NamedKernel& kernel_named(std::string_view name) {
  static const auto index = [] {
    std::map<std::string_view, const NamedKernel*> all;
    for (const auto family : {number_kernels(), string_kernels(), encoding_kernels(), url_kernels(), schema_kernels(),
                              format_kernels(), regex_kernels(), datetime_kernels(), pattern_kernels(), array_kernels(),
                              map_kernels(), json_kernels(), variant_kernels(), hash_kernels()}) {
      for (const NamedKernel& kernel : family) all.emplace(kernel.name, &kernel);
    }
    return all;
  }();
  const auto found = index.find(name);
  if (found == index.end()) throw Unsupported("the function " + std::string(name));
  return *found->second;
}

}  // namespace sluice::proxy::embedded
