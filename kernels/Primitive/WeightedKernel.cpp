#include "kernels/Primitive/WeightedKernel.h"

#include "kernels/Base/PrivateMemory.h"
#include "kernels/Base/Threads.h"
#include "kernels/Primitive/Bands.h"
#include "kernels/Primitive/Operations.h"

#include <algorithm>

namespace mps {
namespace {

class WideningKernel final : public WeightedKernel {
public:
  WideningKernel(std::unique_ptr<WeightedKernel> kernel,
                 const ContractionInput &weights, CodeLimits limits)
      : kernel(std::move(kernel)), routines(getRoutines(limits)),
        type(weights.type), count(multiplyAll(weights.shape)) {}

  std::string describe() const override { return kernel->describe(); }
  std::string getPackedForm() const override { return kernel->getPackedForm(); }
  bool takesEpilogue() const override { return kernel->takesEpilogue(); }

  Footprint getFootprint() const override {
    Footprint footprint = kernel->getFootprint();
    if (footprint.packedWeightBytes == 0)
      footprint.packedWeightBytes = floatBytes(count);
    else
      footprint.packScratchBytes += alignScratch(floatBytes(count));
    return footprint;
  }

  void packWeights(const void *weights, void *packed,
                   void *scratch) const override {
    bool packsAgain = kernel->getFootprint().packedWeightBytes != 0;
    routines.widen(type, weights, count,
                   static_cast<float *>(packsAgain ? scratch : packed));
    if (packsAgain)
      kernel->packWeights(
          scratch, packed,
          advanceBytes(scratch, alignScratch(floatBytes(count))));
  }

  void run(const float *input, const void *weights, const Output &output,
           void *scratch) const override {
    kernel->run(input, weights, output, scratch);
  }
  void runRows(const float *input, const void *weights, const Output &output,
               RowRange rows, void *scratch) const override {
    kernel->runRows(input, weights, output, rows, scratch);
  }

private:
  std::unique_ptr<WeightedKernel> kernel;
  const simd::Routines &routines;
  ElementType type;
  int64_t count;
};

class WeightedPrimitive final : public Primitive, BandStage {
public:
  WeightedPrimitive(const Contraction &contraction,
                    std::unique_ptr<WeightedKernel> kernel,
                    int64_t multiplyAddCount, std::optional<RowMap> rowMap)
      : input(contraction.input), weights(contraction.weights),
        columns(contraction.sumsShape.back()),
        rows(multiplyAll(contraction.sumsShape) / columns),
        multiplyAddCount(multiplyAddCount), rowMap(rowMap),
        operandCount(contraction.getOperandCount()),
        isFused(contraction.epilogueOperandCount > 0),
        storesSums(isFused && !kernel->takesEpilogue()),
        footprint(kernel->getFootprint()), kernel(std::move(kernel)) {}

  void pack(std::span<void *const> operands) override {
    if (input.isPacked)
      keptInput = copy(input, operands[0]);
    if (!weights.isPacked)
      return;
    if (footprint.packedWeightBytes == 0) {
      keptWeights = std::make_shared<PrivateMemory>(copy(weights, operands[1]));
      return;
    }
    keptWeights = std::make_shared<PrivateMemory>(footprint.packedWeightBytes);
    PrivateMemory scratch(footprint.packScratchBytes);
    kernel->packWeights(operands[1], keptWeights->data(), scratch.data());
  }

  std::string getPackedForm() const override {
    return input.isPacked ? "" : kernel->getPackedForm();
  }
  PackedInputs getPackedInputs() const override { return keptWeights; }
  void adoptPackedInputs(const PackedInputs &inputs) override {
    keptWeights = std::static_pointer_cast<const PrivateMemory>(inputs);
  }

  int64_t getFlopCount() const override { return 2 * multiplyAddCount; }

  size_t getScratchBytes() const override {
    if (!packsInEachRun())
      return getSumsBytes() + footprint.runScratchBytes;
    return getSumsBytes() + alignScratch(footprint.packedWeightBytes) +
           std::max(footprint.packScratchBytes, footprint.runScratchBytes);
  }

  std::string describe() const override { return kernel->describe(); }

  void run(std::span<void *const> operands, void *scratch) const override {
    const auto *inputData = static_cast<const float *>(
        input.isPacked ? keptInput.data() : operands[0]);
    void *weightData = weights.isPacked ? keptWeights->data() : operands[1];
    auto *sums = static_cast<float *>(scratch);
    scratch = advanceBytes(scratch, getSumsBytes());
    if (packsInEachRun()) {
      weightData = scratch;
      scratch =
          advanceBytes(scratch, alignScratch(footprint.packedWeightBytes));
      kernel->packWeights(operands[1], weightData, scratch);
    }

    Output output = Output::of(operands, columns, isFused);
    kernel->run(inputData, weightData,
                storesSums ? Output{columns, sums} : output, scratch);
    if (storesSums)
      shareOut(rows, getThreadCount(), [&](int64_t begin, int64_t end, int) {
        output.deliver(sums + begin * columns, columns, begin, end - begin, 0,
                       columns);
      });
  }

  const BandStage *getBandStage() const override {
    bool runsRows = rowMap && footprint.rowScratchBytes != 0 &&
                    weights.isPacked && !input.isPacked && !storesSums;
    return runsRows ? static_cast<const BandStage *>(this) : nullptr;
  }

private:
  Facts getBandFacts() const override {
    return {*rowMap, operandCount, footprint.packedWeightBytes,
            footprint.rowScratchBytes, multiplyAddCount};
  }

  void runRows(std::span<void *const> operands, RowRange range,
               void *scratch) const override {
    kernel->runRows(static_cast<const float *>(operands[0]),
                    keptWeights->data(), Output::of(operands, columns, isFused),
                    range, scratch);
  }

  static PrivateMemory copy(const ContractionInput &operand, const void *data) {
    return PrivateMemory::copyOf(data, operand.getByteCount());
  }

  size_t getSumsBytes() const {
    return storesSums ? alignScratch(floatBytes(rows * columns)) : 0;
  }

  bool packsInEachRun() const {
    return !weights.isPacked && footprint.packedWeightBytes != 0;
  }

  ContractionInput input, weights;
  int64_t columns, rows, multiplyAddCount;
  std::optional<RowMap> rowMap;
  size_t operandCount;
  bool isFused;
  /// The kernel cannot call the epilogue, which so runs after it.
  bool storesSums;
  WeightedKernel::Footprint footprint;
  std::unique_ptr<WeightedKernel> kernel;
  PrivateMemory keptInput;
  std::shared_ptr<const PrivateMemory> keptWeights;
};

} // namespace

std::unique_ptr<WeightedKernel>
widenWeightsFor(std::unique_ptr<WeightedKernel> kernel,
                const ContractionInput &weights, CodeLimits limits) {
  if (weights.type == ElementType::F32)
    return kernel;
  return std::make_unique<WideningKernel>(std::move(kernel), weights, limits);
}

std::unique_ptr<Primitive> makePrimitive(const Contraction &contraction,
                                         std::unique_ptr<WeightedKernel> kernel,
                                         int64_t multiplyAddCount,
                                         std::optional<RowMap> rowMap) {
  return std::make_unique<WeightedPrimitive>(contraction, std::move(kernel),
                                             multiplyAddCount, rowMap);
}

} // namespace mps
