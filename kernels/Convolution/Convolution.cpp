// Chooses how to run a convolution. docs/kernels.md gives the reasons.

#include "kernels/Convolution/OverlapAdd.h"
#include "kernels/Convolution/TapSum.h"
#include "kernels/Convolution/Unfolding.h"
#include "kernels/Convolution/Winograd.h"
#include "kernels/Matmul/IntegerGemm.h"
#include "kernels/OneDnn/OneDnnChoice.h"
#include "kernels/OneDnn/OneDnnConvolution.h"
#include "kernels/Primitive/Operations.h"

#include <algorithm>

namespace mps {

static bool suitsOverlapAdd(const ConvolutionShape &shape) {
  // The products must not dwarf the operands.
  constexpr int64_t maxGrowth = 4;
  int64_t source = shape.getSourceCells() * shape.getSourceChannels();
  int64_t result = shape.getResultCells() * shape.getResultChannels();
  int64_t products =
      shape.getSourceCells() * shape.getTapCount() * shape.getResultChannels();
  if (shape.groups != 1 || products > maxGrowth * (source + result) ||
      std::ranges::all_of(shape.axes, &ConvolutionAxis::isPointwise))
    return false;
  if (shape.isTransposed)
    return true;
  // Vectors run along the output channels, and so would stay mostly empty.
  constexpr int64_t maxNarrowChannels = 4;
  return shape.outputChannels <= maxNarrowChannels &&
         shape.getSourceCells() <= 2 * shape.getResultCells();
}

static std::optional<KernelCase> classify(const ConvolutionShape &shape) {
  constexpr int64_t minGroupColumns = 16;
  if (shape.isTransposed &&
      multiplyAll(shape.collect(&ConvolutionAxis::stride)) > 1)
    return KernelCase::StridedTransposed;
  if (shape.groups > 1 &&
      shape.getResultChannels() / shape.groups < minGroupColumns)
    return KernelCase::UnevenGroups;
  return std::nullopt;
}

/// Whether each channel reads only those in its own part of a vector.
static bool suitsTapSum(const ConvolutionShape &shape) {
  int64_t size = shape.inputChannels / shape.groups;
  if (shape.groups == 1 || shape.inputChannels != shape.outputChannels)
    return false;
  // Deterministic results keep the order of the GEMM's sums.
  return size == 1 || (!shape.isTransposed && 8 % size == 0 &&
                       shape.inputChannels % simd::fixedLanes == 0 &&
                       size * shape.getTapCount() <= depthBlock);
}

static std::unique_ptr<WeightedKernel>
createKernel(const ConvolutionSpec &spec, const ConvolutionShape &shape,
             CodeLimits limits) {
  const ContractionInput &weights = spec.contraction.weights;
  auto useOneDnn = [&] {
    return widenWeightsFor(createOneDnnConvolution(shape), weights, limits);
  };
  if (spec.contraction.coding) {
    require(shape.groups == 1 && !shape.isTransposed,
            "one matrix of coded weights");
    return createAnyGemm(
        getUnfoldedProduct(shape, weights, spec.contraction.coding), limits);
  }
  if (mustUseOneDnn(limits))
    return useOneDnn();

  const simd::Routines &routines = getRoutines(limits);
  if (suitsTapSum(shape))
    return widenWeightsFor(createDepthwise(shape, routines), weights, limits);
  if (suitsOverlapAdd(shape))
    return createOverlapAdd(shape, weights, routines);
  if (choosesOneDnn(classify(shape), limits))
    return useOneDnn();

  auto direct = createGemm(getUnfoldedProduct(shape, weights), routines);
  int64_t side = chooseWinogradSide(shape);
  if (side == 0 || limits.isDeterministic || !weights.isPacked || spec.isExact)
    return direct;
  return createWinograd(shape, side, weights.type, std::move(direct), routines);
}

std::unique_ptr<Primitive> create(const ConvolutionSpec &spec,
                                  CodeLimits limits) {
  auto shape = ConvolutionShape::fromSpec(spec);
  int64_t outputCells =
      spec.isTransposed ? shape.getSourceCells() : shape.getResultCells();
  return makePrimitive(
      spec.contraction, createKernel(spec, shape, limits),
      outputCells * multiplyAll(spec.contraction.weights.shape),
      spec.isTransposed ? std::nullopt : std::optional(RowMap::of(shape)));
}

} // namespace mps
