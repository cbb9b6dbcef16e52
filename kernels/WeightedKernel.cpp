#include "kernels/WeightedKernel.h"

#include "kernels/Layout.h"
#include "kernels/PrivateMemory.h"

#include <algorithm>

namespace mps {
namespace {

class WeightedPrimitive final : public Primitive {
public:
  WeightedPrimitive(const PrimitiveSpec &spec,
                    std::unique_ptr<WeightedKernel> kernel)
      : input(spec.operands[0]), weights(spec.operands[1]),
        footprint(kernel->getFootprint()), kernel(std::move(kernel)) {}

  void pack(std::span<void *const> operands) override {
    if (input.isPacked)
      keptInput = copy(input, operands[0]);
    if (!weights.isPacked)
      return;
    if (footprint.packedWeightBytes == 0) {
      keptWeights = copy(weights, operands[1]);
      return;
    }
    keptWeights = PrivateMemory(footprint.packedWeightBytes);
    PrivateMemory scratch(footprint.packScratchBytes);
    kernel->packWeights(floats(operands[1]), floats(keptWeights.data()),
                        scratch.data());
  }

  size_t getScratchBytes() const override {
    if (!packsInEachRun())
      return footprint.runScratchBytes;
    return alignScratch(footprint.packedWeightBytes) +
           std::max(footprint.packScratchBytes, footprint.runScratchBytes);
  }

  std::string describe() const override { return kernel->describe(); }

  void run(std::span<void *const> operands, void *scratch) const override {
    void *inputData = input.isPacked ? keptInput.data() : operands[0];
    void *weightData = weights.isPacked ? keptWeights.data() : operands[1];
    if (packsInEachRun()) {
      weightData = scratch;
      scratch =
          advanceBytes(scratch, alignScratch(footprint.packedWeightBytes));
      kernel->packWeights(floats(operands[1]), floats(weightData), scratch);
    }
    kernel->run(floats(inputData), floats(weightData), floats(operands[2]),
                scratch);
  }

private:
  static float *floats(void *memory) { return static_cast<float *>(memory); }

  static PrivateMemory copy(const PrimitiveOperand &operand, const void *data) {
    return PrivateMemory::copyOf(data, floatBytes(multiplyAll(operand.shape)));
  }

  bool packsInEachRun() const {
    return !weights.isPacked && footprint.packedWeightBytes != 0;
  }

  PrimitiveOperand input, weights;
  WeightedKernel::Footprint footprint;
  std::unique_ptr<WeightedKernel> kernel;
  PrivateMemory keptInput, keptWeights;
};

} // namespace

std::unique_ptr<Primitive>
makePrimitive(const PrimitiveSpec &spec,
              std::unique_ptr<WeightedKernel> kernel) {
  return std::make_unique<WeightedPrimitive>(spec, std::move(kernel));
}

} // namespace mps
