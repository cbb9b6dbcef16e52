// Between the C API's tensors and the runtime's.

#ifndef MPS_RUNTIME_API_TYPES_H
#define MPS_RUNTIME_API_TYPES_H

#include "runtime/Api/mps_cpu.h"
#include "runtime/Io/Tensor.h"

namespace mps {

constexpr int32_t toApiType(ElementType type) {
  return static_cast<int32_t>(type) + MPS_BOOL;
}
constexpr ElementType fromApiType(int32_t type) {
  return static_cast<ElementType>(type - MPS_BOOL);
}
constexpr bool isKnownType(int32_t type) {
  return type >= MPS_BOOL && type <= MPS_F8E5M2;
}

static_assert(toApiType(ElementType::F32) == MPS_F32 &&
                  toApiType(ElementType::F8E5M2) == MPS_F8E5M2,
              "the API's numbers are frozen, so new types go at the end");

/// For an mps_tensor, or an mps_port that has a rank.
template <typename Described>
TensorSpec getSpec(const Described &described) {
  return {fromApiType(described.type),
          {described.shape, described.shape + described.rank}};
}

/// The result borrows from `tensor`.
inline mps_tensor toApiTensor(Tensor &tensor) {
  const TensorSpec &spec = tensor.getSpec();
  return {toApiType(spec.type), static_cast<int32_t>(spec.shape.size()),
          spec.shape.data(), tensor.data()};
}

} // namespace mps

#endif // MPS_RUNTIME_API_TYPES_H
