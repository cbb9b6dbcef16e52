#include "dialect/IR/IndexingOps.h"
#include "lowering/Conversion/Combiners.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Sched/Ops.h"

using namespace mlir;

namespace mps {

namespace {

/// Takes each element of a gather's result, or of a scatter's updates, to the
/// position in the data that it stands for.
struct Addressing {
  Extents dataShape, shape;
  /// The coordinates along consecutive axes of the data, from `firstAxis` on.
  /// Each broadcasts to `shape`.
  SmallVector<Value> coordinates;
  int64_t firstAxis = 0;

  /// In a body over `shape` whose inputs are the coordinates.
  SmallVector<Scalar> getPosition(TensorBuilder &builder,
                                  ArrayRef<Scalar> given) const {
    SmallVector<Scalar> position;
    for (int64_t dim : llvm::seq(firstAxis))
      position.push_back(builder.index(dim));
    llvm::append_range(position, given);
    while (position.size() < dataShape.size())
      position.push_back(
          builder.index(shape.size() - (dataShape.size() - position.size())));
    return position;
  }

  Scalar isInside(TensorBuilder &builder, ArrayRef<Scalar> given) const {
    Scalar result = makeScalar(builder, builder.getI1Type(), 1);
    for (auto [i, coordinate] : llvm::enumerate(given))
      result = result & isWithin(coordinate, dataShape[firstAxis + i]);
    return result;
  }
};

} // namespace

static Value getIndices(LoweringBuilder &builder, Value operand) {
  return builder.mapOperands(
      extentsOf(operand), operand,
      [&](ArrayRef<Scalar> x) { return x[0].to(builder.getIndexType()); });
}

template <typename Op>
static Addressing alongAxis(LoweringBuilder &builder, Op op) {
  return {extentsOf(op.getInput()),
          extentsOf(op.getIndices()),
          {getIndices(builder, op.getIndices())},
          *getAxis(op, op.getAxis(), rankOf(op.getInput()))};
}

template <typename Op>
static Addressing wholeSlices(LoweringBuilder &builder, Op op,
                              const Extents &shape, int64_t batchRank) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op.getInput()));
  Extents aligned = extentsOf(op.getIndices());
  aligned.insert(aligned.begin() + batchRank, axis - batchRank, 1);
  aligned.resize(shape.size(), 1);
  return {extentsOf(op.getInput()),
          shape,
          {builder.reshape(getIndices(builder, op.getIndices()), aligned)},
          axis};
}

template <typename Op>
static Addressing byCoordinates(LoweringBuilder &builder, Op op,
                                const Extents &shape) {
  Addressing addressing{extentsOf(op.getInput()), shape, {}, op.getBatchDims()};
  Value indices = getIndices(builder, op.getIndices());
  Extents aligned = extentsOf(indices).dropBack();
  aligned.resize(shape.size(), 1);
  for (int64_t i : llvm::seq<int64_t>(extentsOf(indices).back()))
    addressing.coordinates.push_back(builder.reshape(
        builder.slice(indices, rankOf(indices) - 1, i, 1), aligned));
  return addressing;
}

static Value gather(LoweringBuilder &builder, Value operand,
                    const Addressing &addressing) {
  Value input = builder.get(operand);
  return builder.map(
      addressing.shape, addressing.coordinates, [&](ArrayRef<Scalar> given) {
        SmallVector<Scalar> position = addressing.getPosition(builder, given);
        return selectLazily(
            addressing.isInside(builder, given),
            [&] { return builder.extract(input, position); },
            makeScalar(builder, elementTypeOf(input), 0));
      });
}

template <typename Op>
static Value scatter(LoweringBuilder &builder, Op op,
                     const Addressing &addressing) {
  if (sizeOf(op.getUpdates()) == 0)
    return builder.get(op.getInput());
  Value offsets = builder.map(
      addressing.shape, addressing.coordinates, [&](ArrayRef<Scalar> given) {
        return getOffset(builder, addressing.getPosition(builder, given),
                         addressing.dataShape);
      });
  Value mask = builder.map(addressing.shape, addressing.coordinates,
                           [&](ArrayRef<Scalar> given) {
                             return addressing.isInside(builder, given);
                           });

  Type type = elementTypeOf(op);
  Type running = op.getMode() == ScatterMode::set ? type : getWideType(type);
  auto convert = [&](Value tensor, Type from, Type to) {
    return from == to ? tensor
                      : builder.map(extentsOf(tensor), tensor,
                                    [&](ArrayRef<Scalar> x) {
                                      return convertElement(x[0], from, to);
                                    });
  };
  Value updates = convert(builder.get(op.getUpdates()), type, running);
  Value input = convert(builder.get(op.getInput()), type, running);
  auto scatterOp = sched::ScatterOp::create(builder, updates, offsets, input,
                                            /*base=*/Extent(), mask);
  {
    OpBuilder::InsertionGuard guard(builder);
    Block *body =
        builder.createBlock(&scatterOp.getCombiner(), {},
                            SmallVector<Type>(2, getSignless(running)),
                            SmallVector<Location>(2, op.getLoc()));
    sched::YieldOp::create(
        builder,
        Value(combine(op.getMode(), running, {builder, body->getArgument(0)},
                      {builder, body->getArgument(1)})));
  }
  return convert(scatterOp, running, type);
}

static Value lowerGather(LoweringBuilder &builder, GatherOp op) {
  return gather(builder, op.getInput(),
                wholeSlices(builder, op, extentsOf(op), op.getBatchDims()));
}

static Value lowerGatherND(LoweringBuilder &builder, GatherNDOp op) {
  return gather(builder, op.getInput(),
                byCoordinates(builder, op, extentsOf(op)));
}

static Value lowerGatherAlongAxis(LoweringBuilder &builder,
                                  GatherAlongAxisOp op) {
  return gather(builder, op.getInput(), alongAxis(builder, op));
}

static Value lowerScatter(LoweringBuilder &builder, ScatterOp op) {
  return scatter(builder, op,
                 wholeSlices(builder, op, extentsOf(op.getUpdates()), 0));
}

static Value lowerScatterND(LoweringBuilder &builder, ScatterNDOp op) {
  return scatter(builder, op,
                 byCoordinates(builder, op, extentsOf(op.getUpdates())));
}

static Value lowerScatterAlongAxis(LoweringBuilder &builder,
                                   ScatterAlongAxisOp op) {
  return scatter(builder, op, alongAxis(builder, op));
}

void addIndexingLowerings(LoweringTable &table) {
  table.add(lowerGather);
  table.add(lowerGatherND);
  table.add(lowerGatherAlongAxis);
  table.add(lowerScatter);
  table.add(lowerScatterND);
  table.add(lowerScatterAlongAxis);
}

} // namespace mps
