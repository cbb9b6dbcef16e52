// Every convolution runs with its channels last, to fill the vector lanes. The
// permutes around neighbouring ones cancel when layouts are chosen.

#include "dialect/IR/ConvolutionOps.h"
#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/MovementOps.h"
#include "lowering/Conversion/Boundary.h"
#include "lowering/Conversion/CodedProducts.h"
#include "lowering/Sched/Ops.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mps {

/// The shape of the input or the output as [batch, spatial..., channel].
static Extents getChannelsLast(const Extents &shape,
                               const ConvolutionGeometry &geometry) {
  Extents ordered = shape.pick(geometry.dataOrder);
  size_t innerRank = geometry.window.size() + 1;
  Extents folded = {ordered.dropBack(innerRank).getProduct()};
  llvm::append_range(folded, ordered.takeBack(innerRank));
  return folded;
}

static Value getChannelsLast(LoweringBuilder &builder, Value data,
                             const ConvolutionGeometry &geometry) {
  return builder.reshape(builder.permute(builder.get(data), geometry.dataOrder),
                         getChannelsLast(extentsOf(data), geometry));
}

/// Gives `shape` to a tensor that holds its axes in `order`.
static Value restoreOrder(TensorBuilder &builder, Value tensor,
                          const Extents &shape, ArrayRef<int64_t> order) {
  return builder.permute(builder.reshape(tensor, shape.pick(order)),
                         invertPermutationVector(order));
}

static bool onlyRearranges(Operation *op) {
  return isa<PermuteOp, ReshapeOp>(op);
}

/// Whether `value` was cast from integers, and at most moved about since.
static bool holdsIntegers(Value value) {
  for (Operation *op = value.getDefiningOp(); op && op->getNumOperands() > 0;
       op = op->getOperand(0).getDefiningOp()) {
    if (isa<CastOp>(op) && isa<IntegerType>(elementTypeOf(op->getOperand(0))))
      return true;
    if (!isa<CastOp>(op) && !onlyRearranges(op))
      break;
  }
  return false;
}

/// Whether `value` is cast to integers, after at most being moved about.
static bool becomesIntegers(Value value) {
  SmallVector<Operation *> pending(value.getUsers());
  while (!pending.empty()) {
    Operation *user = pending.pop_back_val();
    if (isa<CastOp>(user) &&
        isa<IntegerType>(elementTypeOf(user->getResult(0))))
      return true;
    if (isa<CastOp>(user) || onlyRearranges(user))
      llvm::append_range(pending, user->getUsers());
  }
  return false;
}

static sched::ConvolutionAttr getPrimitive(Builder &builder,
                                           const ConvolutionGeometry &geometry,
                                           bool isExact,
                                           sched::CodingAttr coding) {
  auto list = [&](int64_t WindowAxis::*field) {
    return builder.getDenseI64ArrayAttr(collect(geometry.window, field));
  };
  return builder.getAttr<sched::ConvolutionAttr>(
      list(&WindowAxis::stride), list(&WindowAxis::dilation),
      collect(geometry.window, &WindowAxis::padBefore),
      collect(geometry.window, &WindowAxis::padAfter), geometry.groups,
      /*transposed=*/!geometry.input, isExact, coding);
}

Value convolveCodes(LoweringBuilder &builder,
                    const ConvolutionGeometry &geometry, Value data,
                    Value weights, sched::CodingAttr coding, Type sumType) {
  Value sums = builder.callPrimitive(
      getPrimitive(builder, geometry, /*isExact=*/false, coding),
      {getChannelsLast(builder, data, geometry), weights},
      getTensorType(getChannelsLast(geometry.outputShape, geometry), sumType));
  return restoreOrder(builder, sums, geometry.outputShape, geometry.dataOrder);
}

std::optional<ConvolutionGeometry> findForwardGeometry(Operation *op) {
  return TypeSwitch<Operation *, std::optional<ConvolutionGeometry>>(op)
      .Case<Conv2DOp, Conv3DOp>(
          [](auto convolution) { return *convolution.getGeometry(); })
      .Default([](Operation *) { return std::nullopt; });
}

/// In loops, for f64. The operands are those of the primitive.
static Value convolvePlainly(LoweringBuilder &builder, Value data,
                             Value weights, const Extents &resultShape,
                             const ConvolutionGeometry &geometry) {
  bool isTransposed = !geometry.input;
  int64_t rank = std::ssize(resultShape);
  // Channels of the result and of the data, in one group.
  Extent own = floorDiv(resultShape.back(), geometry.groups),
         depth = floorDiv(extentsOf(data).back(), geometry.groups);
  Extents terms = {depth};
  llvm::append_range(terms, extentsOf(weights).dropFront(2));
  auto addTerm = [&](ArrayRef<Scalar> sum) -> SmallVector<Scalar> {
    Scalar channel = builder.index(rank - 1), step = builder.index(rank);
    Scalar group = channel / own, source = group * depth + step;
    SmallVector<Scalar> cell = {builder.index(0)}, tap = {channel, step};
    if (isTransposed)
      tap = {source, channel - group * own};
    Scalar isInside = makeScalar(builder, builder.getI1Type(), 1);
    for (auto [i, axis] : llvm::enumerate(geometry.window)) {
      Scalar place = builder.index(1 + static_cast<int64_t>(i));
      tap.push_back(builder.index(rank + 1 + static_cast<int64_t>(i)));
      Scalar start =
          place + axis.padBefore - tap.back() * Extent(axis.dilation);
      cell.push_back(isTransposed ? start / Extent(axis.stride)
                                  : axis.getSource(place, tap.back()));
      isInside = isInside & isWithin(cell.back(), extentsOf(data)[1 + i]);
      if (isTransposed)
        isInside = isInside & (cell.back() * Extent(axis.stride) == start);
    }
    cell.push_back(source);
    Scalar element = selectLazily(
        isInside, [&] { return builder.extract(data, cell); },
        sum[0].constant(0));
    return {sum[0] + element * builder.extract(weights, tap)};
  };
  return builder.reduceWindow(
      resultShape, terms, TypedAttr(builder.getF64FloatAttr(0)), addTerm)[0];
}

/// Takes the input to the output, or the output's gradient to the input's.
static Value convolve(LoweringBuilder &builder, Value data, Value output,
                      const ConvolutionGeometry &geometry) {
  Extents resultShape = extentsOf(output);
  auto primitive = getPrimitive(builder, geometry,
                                holdsIntegers(data) || becomesIntegers(output),
                                /*coding=*/nullptr);
  int64_t channelAxis = geometry.dataOrder.back();
  Extents filters = {
      geometry.outputShape[channelAxis],
      floorDiv(geometry.inputShape[channelAxis], geometry.groups)};
  llvm::append_range(filters,
                     collect(geometry.window, &WindowAxis::kernelExtent));
  Value weights =
      builder.reshape(builder.permute(builder.getNarrow(geometry.weights),
                                      geometry.weightsOrder),
                      filters);
  Value cells = getChannelsLast(builder, data, geometry);
  Extents shape = getChannelsLast(resultShape, geometry);
  Value result = elementTypeOf(data).isF64()
                     ? convolvePlainly(builder, cells, weights, shape, geometry)
                     : builder.contract(primitive, cells, weights, shape,
                                        elementTypeOf(data));
  return restoreOrder(builder, result, resultShape, geometry.dataOrder);
}

/// The input's windows, as [group, channel in group, tap..., batch, output...].
static Value unfoldInput(LoweringBuilder &builder,
                         const ConvolutionGeometry &geometry) {
  size_t spatialRank = geometry.window.size();
  Value input = getChannelsLast(builder, geometry.input, geometry);
  Shape channelsFirst = llvm::to_vector(llvm::seq(rankOf(input) - 1));
  channelsFirst.insert(channelsFirst.begin() + 1, rankOf(input) - 1);
  input = builder.permute(input, channelsFirst);

  Extent depth = floorDiv(extentsOf(input)[1], geometry.groups);
  Extents shape = {geometry.groups, depth};
  llvm::append_range(shape,
                     collect(geometry.window, &WindowAxis::kernelExtent));
  shape.push_back(extentsOf(input)[0]);
  shape.append(collect(geometry.window, &WindowAxis::outputExtent));
  AffineMap identity = builder.getMultiDimIdentityMap(shape.size());
  ArrayRef<AffineExpr> dims = identity.getResults();
  SmallVector<AffineExpr> output = {dims[2 + spatialRank],
                                    dims[0] * builder.getAffineExtent(depth) +
                                        dims[1]};
  llvm::append_range(output, dims.take_back(spatialRank));
  return builder.map(shape, {}, [&](ArrayRef<Scalar>) {
    return readWindowCell(builder, input, geometry.window, output,
                          dims.slice(2, spatialRank), std::ssize(dims));
  });
}

/// For each group, one matmul of the output's gradient with the input's
/// windows.
static Value findWeightsGradient(LoweringBuilder &builder,
                                 const ConvolutionGeometry &geometry) {
  Value gradient = getChannelsLast(builder, geometry.output, geometry);
  int64_t groups = geometry.groups;
  Extent cellCount = extentsOf(gradient).dropBack().getProduct();
  Extent filterCount = floorDiv(extentsOf(gradient).back(), groups);
  Extent filterSize =
      floorDiv(geometry.inputShape[geometry.dataOrder.back()], groups) *
      llvm::product_of(collect(geometry.window, &WindowAxis::kernelExtent));
  gradient = builder.permute(
      builder.reshape(gradient, {cellCount, groups, filterCount}), {1, 2, 0});
  Value windows = builder.reshape(unfoldInput(builder, geometry),
                                  {groups, filterSize, cellCount});
  Extents shape = {groups, filterCount, filterSize};
  Value result =
      elementTypeOf(gradient).isF64()
          ? builder.multiplyPlainly(gradient, windows, shape)
          : builder.contract(builder.getAttr<sched::MatmulAttr>(
                                 /*transpose_lhs=*/false,
                                 /*transpose_rhs=*/true, /*rhsScale=*/nullptr,
                                 /*coding=*/nullptr, /*holdsBF16=*/false),
                             gradient, windows, shape, elementTypeOf(gradient));
  return restoreOrder(builder, result, geometry.weightsShape,
                      geometry.weightsOrder);
}

static Value lower(LoweringBuilder &builder, Operation *op,
                   const ConvolutionGeometry &geometry) {
  Value result = op->getResult(0);
  if (sizeOf(op->getOperand(0)) == 0 || sizeOf(op->getOperand(1)) == 0)
    return builder.splat(extentsOf(result),
                         builder.getZeroAttr(elementTypeOf(result)));
  if (!geometry.weights)
    return findWeightsGradient(builder, geometry);
  return convolve(builder, op->getOperand(0), result, geometry);
}

template <typename Op>
static Value lowerConvolution(LoweringBuilder &builder, Op op) {
  return lower(builder, op, *op.getGeometry());
}

template <typename... Ops>
static void addAll(LoweringTable &table) {
  (table.add(lowerConvolution<Ops>), ...);
}

void addConvolutionLowerings(LoweringTable &table) {
  addAll<
#define GET_OP_LIST
#include "dialect/IR/ConvolutionOps.cpp.inc"
      >(table);
}

} // namespace mps
