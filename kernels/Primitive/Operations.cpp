#include "kernels/Primitive/Operations.h"

#include <stdexcept>

namespace mps {

void require(const PrimitiveSpec &spec, bool holds, std::string_view need) {
  if (!holds)
    throw std::invalid_argument(spec.name + " needs " + std::string(need));
}

std::vector<int64_t> getParameter(const PrimitiveSpec &spec,
                                  std::string_view name, size_t count,
                                  int64_t fallback) {
  std::vector<int64_t> values(count, fallback);
  if (auto given = spec.parameters.find(name); given != spec.parameters.end())
    values = given->second;
  require(spec, values.size() == count,
          std::to_string(count) + " values for " + std::string(name));
  return values;
}

} // namespace mps
