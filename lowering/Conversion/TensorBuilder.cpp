#include "lowering/Conversion/TensorBuilder.h"

#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mps {

using utils::IteratorType;

static AffineMap getBroadcastMap(Value input, const Extents &shape) {
  Builder builder(input.getContext());
  SmallVector<AffineExpr> indices;
  for (auto [i, extent] : llvm::enumerate(extentsOf(input))) {
    size_t dim = shape.size() - rankOf(input) + i;
    indices.push_back(isStretched(extent, shape[dim])
                          ? builder.getAffineConstantExpr(0)
                          : builder.getAffineDimExpr(dim));
  }
  return AffineMap::get(shape.size(), 0, indices, builder.getContext());
}

Extents foldAround(const Extents &shape, int64_t axis) {
  return {shape.takeFront(axis).getProduct(), shape[axis],
          shape.dropFront(axis + 1).getProduct()};
}

static bool isEmpty(const Extents &shape) {
  return llvm::is_contained(shape, 0);
}

std::unique_ptr<Block> TensorBuilder::buildBody(ValueRange tensors, Body body) {
  auto block = std::make_unique<Block>();
  SmallVector<Scalar> elements;
  for (Value tensor : tensors)
    elements.emplace_back(*this,
                          block->addArgument(elementTypeOf(tensor), getLoc()));
  InsertionGuard guard(*this);
  setInsertionPointToStart(block.get());
  linalg::YieldOp::create(*this, Value(body(elements)));
  return block;
}

OpFoldResult TensorBuilder::getIndex(const Extent &extent) {
  if (extent.isConstant())
    return getIndexAttr(extent.getConstantPart());
  return sched::ExtentOp::create(*this, extent).getResult();
}

Value TensorBuilder::empty(const Extents &shape, Type elementType) {
  SmallVector<Value> formulas;
  for (const Extent &extent : shape)
    if (!extent.isConstant())
      formulas.push_back(cast<Value>(getIndex(extent)));
  return tensor::EmptyOp::create(*this, getTensorType(shape, elementType),
                                 formulas);
}

Value TensorBuilder::map(const Extents &shape, ValueRange inputs, Body body) {
  return map(
      shape, inputs,
      llvm::map_to_vector(
          inputs, [&](Value input) { return getBroadcastMap(input, shape); }),
      body);
}

Value TensorBuilder::map(const Extents &shape, ValueRange inputs,
                         ArrayRef<AffineMap> maps, Body body) {
  std::unique_ptr<Block> block = buildBody(inputs, body);
  Type elementType = block->back().getOperand(0).getType();
  block->addArgument(elementType, getLoc());

  SmallVector<AffineMap> allMaps(maps);
  allMaps.push_back(getMultiDimIdentityMap(shape.size()));
  Value output = empty(shape, elementType);
  if (isEmpty(shape))
    return output;
  auto generic = linalg::GenericOp::create(
      *this, output.getType(), inputs, output, allMaps,
      SmallVector<IteratorType>(shape.size(), IteratorType::parallel));
  generic.getRegion().push_back(block.release());
  return generic.getResult(0);
}

Value TensorBuilder::reduce(Value input, ArrayRef<int64_t> axes,
                            TypedAttr initial, Body body) {
  Extents shape;
  SmallVector<IteratorType> iterators;
  for (auto [axis, extent] : llvm::enumerate(extentsOf(input))) {
    bool isReduced = llvm::is_contained(axes, axis);
    iterators.push_back(isReduced ? IteratorType::reduction
                                  : IteratorType::parallel);
    if (!isReduced)
      shape.push_back(extent);
  }
  Value output = splat(shape, initial);
  if (sizeOf(input) == 0)
    return output;

  AffineMap identity = getMultiDimIdentityMap(iterators.size());
  auto generic = linalg::GenericOp::create(
      *this, output.getType(), input, output,
      {identity, identity.dropResults(axes)}, iterators);
  generic.getRegion().push_back(buildBody({input, output}, body).release());
  return generic.getResult(0);
}

SmallVector<Value> TensorBuilder::reduceWindow(
    const Extents &shape, const Extents &window, ArrayRef<TypedAttr> initial,
    function_ref<SmallVector<Scalar>(ArrayRef<Scalar>)> body) {
  SmallVector<Value> outputs = llvm::map_to_vector(
      initial, [&](TypedAttr value) { return splat(shape, value); });
  if (isEmpty(shape) || isEmpty(window))
    return outputs;

  // Linalg takes the bounds of its loops from operands, hence one that is
  // never read.
  Value bounds = empty(window, getI1Type());
  AffineMap identity = getMultiDimIdentityMap(shape.size() + window.size());
  SmallVector<AffineMap> maps = {
      identity.getSliceMap(shape.size(), window.size())};
  maps.append(outputs.size(), identity.getSliceMap(0, shape.size()));
  SmallVector<IteratorType> iterators(shape.size(), IteratorType::parallel);
  iterators.append(window.size(), IteratorType::reduction);
  auto generic = linalg::GenericOp::create(*this, TypeRange(outputs), bounds,
                                           outputs, maps, iterators);

  InsertionGuard guard(*this);
  Block *block = createBlock(&generic.getRegion(), {}, getI1Type(), getLoc());
  SmallVector<Scalar> running;
  for (TypedAttr value : initial)
    running.emplace_back(*this, block->addArgument(value.getType(), getLoc()));
  linalg::YieldOp::create(*this, llvm::to_vector_of<Value>(body(running)));
  return generic.getResults();
}

Value TensorBuilder::splat(const Extents &shape, TypedAttr value) {
  return map(shape, {}, [&](ArrayRef<Scalar>) {
    return Scalar(*this, arith::ConstantOp::create(*this, value));
  });
}

Value TensorBuilder::convertFloats(Value input, Type elementType) {
  if (elementTypeOf(input) == elementType)
    return input;
  return map(extentsOf(input), input,
             [&](ArrayRef<Scalar> x) { return x[0].to(elementType); });
}

Value TensorBuilder::reshape(Value input, const Extents &shape) {
  auto source = cast<RankedTensorType>(input.getType());
  RankedTensorType target = getTensorType(shape, source.getElementType());
  if (source == target)
    return input;
  if (isEmpty(shape))
    return empty(shape, source.getElementType());
  // The Tensor dialect could not see that the formulas have one product.
  if (isSymbolic(source) || isSymbolic(target))
    return sched::ReshapeOp::create(*this, target, input);

  // Going through rank 1, or rank 0 for one element, always works.
  int64_t count = source.getNumElements();
  RankedTensorType flat =
      count == 1 ? source.clone(Shape()) : source.clone(count);
  auto getGroups = [&](RankedTensorType type) {
    return SmallVector<ReassociationIndices>(
        flat.getRank(),
        llvm::to_vector_of<int64_t, 2>(llvm::seq(type.getRank())));
  };
  if (source != flat)
    input =
        tensor::CollapseShapeOp::create(*this, flat, input, getGroups(source));
  if (target != flat)
    input =
        tensor::ExpandShapeOp::create(*this, target, input, getGroups(target));
  return input;
}

Value TensorBuilder::read(Value input, const Extents &shape,
                          ArrayRef<AffineExpr> indices) {
  auto indexing = AffineMap::get(shape.size(), 0, indices, getContext());
  if (indexing.isIdentity() && shape == extentsOf(input))
    return input;
  return map(shape, input, indexing, [](ArrayRef<Scalar> x) { return x[0]; });
}

Value TensorBuilder::permute(Value input, ArrayRef<int64_t> order) {
  SmallVector<AffineExpr> indices(order.size());
  for (auto [dim, source] : llvm::enumerate(order))
    indices[source] = getAffineDimExpr(dim);
  return read(input, extentsOf(input).pick(order), indices);
}

Value TensorBuilder::broadcast(Value input, const Extents &shape) {
  return read(input, shape, getBroadcastMap(input, shape).getResults());
}

Value TensorBuilder::raiseRank(Value input, int64_t rank) {
  Extents shape(rank - rankOf(input), 1);
  llvm::append_range(shape, extentsOf(input));
  return broadcast(input, shape);
}

Value TensorBuilder::slice(Value input, const Extents &starts,
                           const Extents &sizes, ArrayRef<int64_t> strides) {
  if (isEmpty(sizes))
    return empty(sizes, elementTypeOf(input));
  SmallVector<OpFoldResult> lowest, counts, steps;
  SmallVector<AffineExpr> indices;
  for (auto [dim, start, size, stride] :
       llvm::enumerate(starts, sizes, strides)) {
    lowest.push_back(
        getIndex(stride > 0 ? start : start + (size - 1) * stride));
    counts.push_back(getIndex(size));
    steps.push_back(getIndexAttr(size == 1 ? 1 : std::abs(stride)));
    AffineExpr position = getAffineDimExpr(dim);
    indices.push_back(stride > 0 ? position
                                 : getAffineExtent(size - 1) - position);
  }
  if (sizes != extentsOf(input))
    input = tensor::ExtractSliceOp::create(
        *this, getTensorType(sizes, elementTypeOf(input)), input, lowest,
        counts, steps);
  // Linalg's own maps take no symbols.
  if (AffineMap::inferFromExprList({indices}, getContext())[0]
          .getNumSymbols() == 0)
    return read(input, sizes, indices);
  return map(sizes, {}, [&](ArrayRef<Scalar>) {
    return extract(input, llvm::map_to_vector(indices, [&](AffineExpr expr) {
                     return index(expr, rankOf(input));
                   }));
  });
}

Value TensorBuilder::slice(Value input, int64_t axis, const Extent &start,
                           const Extent &size) {
  Extents starts(rankOf(input), 0);
  Extents sizes = extentsOf(input);
  starts[axis] = start;
  sizes[axis] = size;
  return slice(input, starts, sizes, Shape(sizes.size(), 1));
}

Value TensorBuilder::concat(ValueRange pieces, int64_t axis) {
  Extents shape = extentsOf(pieces.front());
  for (Value piece : pieces.drop_front())
    shape[axis] += extentsOf(piece)[axis];
  return tensor::ConcatOp::create(
      *this, getTensorType(shape, elementTypeOf(pieces.front())), axis, pieces);
}

Value TensorBuilder::insert(Value update, Value destination,
                            const Extents &starts, ArrayRef<int64_t> strides) {
  if (isEmpty(extentsOf(update)))
    return destination;
  Extents pitches = extentsOf(destination).getStrides();
  AffineExpr offset = getAffineConstantExpr(0);
  for (auto [dim, size, stride, pitch] :
       llvm::enumerate(extentsOf(update), strides, pitches))
    if (size != 1)
      offset = offset + getAffineDimExpr(dim) * getAffineExtent(stride * pitch);
  Value offsets = map(extentsOf(update), {}, [&](ArrayRef<Scalar>) {
    return index(offset, rankOf(update));
  });
  Extent base;
  for (auto [start, pitch] : llvm::zip(starts, pitches))
    base += start * pitch;
  return sched::ScatterOp::create(*this, update, offsets, destination, base,
                                  /*mask=*/nullptr);
}

Value TensorBuilder::callPrimitive(Attribute primitive, ValueRange inputs,
                                   Type resultType) {
  return sched::PrimitiveCallOp::create(*this, resultType, primitive, inputs,
                                        /*epilogue=*/nullptr,
                                        /*sums_type=*/nullptr);
}

Value TensorBuilder::finishSums(Value sums, Type elementType) {
  if (isDeterministic(sums.getDefiningOp()))
    sums = map(extentsOf(sums), sums,
               [](ArrayRef<Scalar> x) { return canonicalizeNaN(x[0]); });
  return convertFloats(sums, elementType);
}

Value TensorBuilder::contract(Attribute primitive, Value input, Value weights,
                              const Extents &resultShape, Type elementType) {
  if (isEmpty(extentsOf(input)) || isEmpty(extentsOf(weights)))
    return splat(resultShape, getZeroAttr(elementType));
  input = convertFloats(input, getF32Type());
  if (!isa<Float16Type, BFloat16Type>(elementTypeOf(weights)))
    weights = convertFloats(weights, getF32Type());
  Value sums = callPrimitive(primitive, {input, weights},
                             getTensorType(resultShape, getF32Type()));
  return finishSums(sums, elementType);
}

Value TensorBuilder::multiplyPlainly(Value lhs, Value rhs,
                                     const Extents &resultShape) {
  Extents left = extentsOf(lhs), right = extentsOf(rhs), all = resultShape;
  all.push_back(left.back());
  left.insert(left.end() - 1, 1);
  right.insert(right.end() - 2, 1);
  Value products = map(all, {reshape(lhs, left), reshape(rhs, right)},
                       [](ArrayRef<Scalar> x) { return x[0] * x[1]; });
  return reduce(products, std::ssize(resultShape),
                getZeroAttr(elementTypeOf(lhs)),
                [](ArrayRef<Scalar> x) { return x[1] + x[0]; });
}

Scalar TensorBuilder::index(int64_t dim) {
  return {*this, linalg::IndexOp::create(*this, dim)};
}

Scalar TensorBuilder::index(AffineExpr expr, int64_t rank) {
  SmallVector<Value> position;
  for (int64_t dim : llvm::seq(rank))
    position.push_back(index(dim));
  for (const Extent &extent : affineSymbols)
    position.push_back(cast<Value>(getIndex(extent)));
  return {*this, affine::AffineApplyOp::create(
                     *this, AffineMap::get(rank, affineSymbols.size(), expr),
                     position)};
}

AffineExpr TensorBuilder::getAffineExtent(const Extent &extent) {
  if (extent.isConstant())
    return getAffineConstantExpr(extent.getConstantPart());
  if (!llvm::is_contained(affineSymbols, extent))
    affineSymbols.push_back(extent);
  return getAffineSymbolExpr(llvm::find(affineSymbols, extent) -
                             affineSymbols.begin());
}

Scalar TensorBuilder::extract(Value tensor, ArrayRef<Scalar> indices) {
  if (isEmpty(extentsOf(tensor)))
    return makeScalar(*this, elementTypeOf(tensor), 0);
  return {*this, tensor::ExtractOp::create(*this, tensor,
                                           llvm::to_vector_of<Value>(indices))};
}

} // namespace mps
