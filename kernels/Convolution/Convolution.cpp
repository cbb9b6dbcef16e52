// Chooses how to run a convolution. docs/kernels.md gives the reasons.

#include "kernels/Convolution/OverlapAdd.h"
#include "kernels/Convolution/TapSum.h"
#include "kernels/Convolution/Unfolding.h"
#include "kernels/Convolution/Winograd.h"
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

/// Where unfolding would copy mostly zeros, or little else.
static bool isFasterInOneDnn(const ConvolutionShape &shape) {
  constexpr int64_t minGroupColumns = 16;
  if (shape.isTransposed &&
      multiplyAll(shape.collect(&ConvolutionAxis::stride)) > 1)
    return true;
  return shape.groups > 1 &&
         shape.getResultChannels() / shape.groups < minGroupColumns;
}

static std::unique_ptr<WeightedKernel>
createKernel(const PrimitiveSpec &spec, const ConvolutionShape &shape) {
  auto useOneDnn = [&] {
    return widenWeightsFor(createOneDnnConvolution(shape), spec);
  };
  if (mustUseOneDnn(spec))
    return useOneDnn();

  const simd::Routines &routines = getRoutines(spec);
  const PrimitiveOperand &weights = spec.operands[1];
  if (shape.groups > 1 && shape.groups == shape.inputChannels &&
      shape.groups == shape.outputChannels)
    return widenWeightsFor(createDepthwise(shape, routines), spec);
  if (suitsOverlapAdd(shape))
    return createOverlapAdd(shape, weights, routines);
  if (mayUseOneDnn(spec) && isFasterInOneDnn(shape))
    return useOneDnn();

  auto direct = createGemm(getUnfoldedProduct(shape, weights), routines);
  int64_t side = chooseWinogradSide(shape);
  if (side == 0 || spec.isDeterministic || !weights.isPacked ||
      weights.type != ElementType::F32 ||
      getParameter(spec, "exact", 1, 0)[0] != 0)
    return direct;
  return createWinograd(shape, side, std::move(direct), routines);
}

static std::unique_ptr<Primitive> create(const PrimitiveSpec &spec,
                                         bool isTransposed) {
  auto shape = ConvolutionShape::fromSpec(spec, isTransposed);
  int64_t outputCells =
      isTransposed ? shape.getSourceCells() : shape.getResultCells();
  return makePrimitive(spec, createKernel(spec, shape),
                       outputCells * multiplyAll(spec.operands[1].shape),
                       isTransposed ? std::nullopt
                                    : std::optional(RowMap::of(shape)));
}

std::unique_ptr<Primitive> createConvolution(const PrimitiveSpec &spec) {
  return create(spec, /*isTransposed=*/false);
}

std::unique_ptr<Primitive>
createTransposedConvolution(const PrimitiveSpec &spec) {
  return create(spec, /*isTransposed=*/true);
}

} // namespace mps
