// Between the C API's tensors and the runtime's.

#ifndef MPS_RUNTIME_API_TYPES_H
#define MPS_RUNTIME_API_TYPES_H

#include "runtime/Api/mps_cpu.h"
#include "runtime/Io/Tensor.h"
#include <algorithm>

namespace mps {

constexpr int32_t toApiType(ElementType type) {
  return static_cast<int32_t>(type) + MPS_BOOL;
}
constexpr ElementType fromApiType(int32_t type) {
  return static_cast<ElementType>(type - MPS_BOOL);
}
constexpr bool isKnownType(int32_t type) {
  return type >= MPS_BOOL && type <= MPS_F64;
}

static_assert(toApiType(ElementType::F32) == MPS_F32 &&
                  toApiType(ElementType::F64) == MPS_F64,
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

/// Runs a compiled model. `results` is resized, and those of a fixed shape are
/// reused.
inline mps_status *runModel(mps_model *model, std::span<Tensor> arguments,
                            std::vector<Tensor> &results) {
  std::vector<mps_tensor> inputs, outputs;
  for (Tensor &argument : arguments)
    inputs.push_back(toApiTensor(argument));
  for (size_t i = 0; const mps_port *port = mps_model_output(model, i); ++i) {
    TensorSpec spec = getSpec(*port);
    bool isFixed = std::ranges::count(spec.shape, MPS_DYNAMIC) == 0;
    if (i == results.size())
      results.emplace_back(TensorSpec{.shape = {MPS_DYNAMIC}}, nullptr);
    if (isFixed && results[i].getSpec() != spec)
      results[i] = Tensor(spec);
    outputs.push_back(isFixed ? toApiTensor(results[i]) : mps_tensor{});
  }
  mps_status *status = mps_model_run(model, inputs.data(), inputs.size(),
                                     outputs.data(), outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!outputs[i].storage)
      continue;
    results[i] =
        Tensor(getSpec(outputs[i]), static_cast<std::byte *>(outputs[i].data))
            .clone();
    mps_tensor_free(&outputs[i]);
  }
  return status;
}

} // namespace mps

#endif // MPS_RUNTIME_API_TYPES_H
