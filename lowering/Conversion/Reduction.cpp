#include "dialect/IR/ReductionOps.h"
#include "lowering/Conversion/Combiners.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Sched/Ops.h"

using namespace mlir;

namespace mps {

using X = ArrayRef<Scalar>;

template <typename Op>
static int64_t getTermCount(Op op) {
  return elementCountOf(op.getInput()) / elementCountOf(op);
}

/// Folds the op's axes away in the type `accumulator`. The body takes an
/// element, converted to that type, and the running value.
template <typename Op>
static Value accumulate(LoweringBuilder &builder, Op op, Type accumulator,
                        double initial, TensorBuilder::Body body) {
  Value folded = builder.reduce(
      builder.get(op.getInput()),
      *getReducedAxes(op, op.getAxes(), rankOf(op.getInput())),
      getElementAttr(accumulator, initial), [&](X x) {
        return body({convertElement(x[0], elementTypeOf(op), accumulator),
                     x[1].to(accumulator)});
      });
  return builder.reshape(folded, shapeOf(op));
}

template <typename Op>
static Value narrow(LoweringBuilder &builder, Op op, Value folded,
                    Type accumulator) {
  return builder.map(shapeOf(op), folded, [&](X x) {
    return convertElement(x[0], accumulator, elementTypeOf(op));
  });
}

static Value accumulateSum(LoweringBuilder &builder, auto op, Type type) {
  return accumulate(builder, op, type, 0, [&](X x) {
    return combine(ScatterMode::add, type, x[1], x[0]);
  });
}

static Value lowerSum(LoweringBuilder &builder, ReductionSumOp op) {
  Type type = getAccumulatorType(elementTypeOf(op), getTermCount(op));
  return narrow(builder, op, accumulateSum(builder, op, type), type);
}

static Value lowerProduct(LoweringBuilder &builder, ReductionProductOp op) {
  // A partial product leaves the range of f32 far sooner than a sum does.
  Type type = getAccumulatorType(elementTypeOf(op), INT64_MAX);
  Value product = accumulate(builder, op, type, 1, [&](X x) {
    return combine(ScatterMode::mul, type, x[1], x[0]);
  });
  return narrow(builder, op, product, type);
}

static Value lowerMean(LoweringBuilder &builder, ReductionMeanOp op) {
  int64_t count = getTermCount(op);
  Type type = elementTypeOf(op);
  Type sumType = getAccumulatorType(type, count);
  if (isa<IntegerType>(type)) {
    bool fits = getBitWidth(type) + llvm::Log2_64_Ceil(count + 1) < 64;
    sumType = builder.getIntegerType(fits ? 64 : 128, /*isSigned=*/true);
  }
  return builder.map(shapeOf(op), accumulateSum(builder, op, sumType),
                     [&](X x) {
                       auto divisor = static_cast<double>(count);
                       if (isa<ComplexType>(type))
                         return ComplexScalar::unpack(x[0], sumType)
                             .scale(1 / divisor)
                             .pack(type);
                       return (x[0] / divisor).to(type);
                     });
}

template <typename Op>
static Value lowerExtremum(LoweringBuilder &builder, Op op) {
  constexpr bool isMax = std::is_same_v<Op, ReductionMaxOp>;
  double worst = isMax ? -HUGE_VAL : HUGE_VAL;
  Type type = getWideType(elementTypeOf(op));
  Value best = accumulate(builder, op, type, worst, [&](X x) {
    Scalar next = x[0];
    if (next.isFloat() && !op.getPropagateNans())
      next = select(isNaN(next), next.constant(worst), next);
    return isMax ? maximum(x[1], next) : minimum(x[1], next);
  });
  return narrow(builder, op, best, type);
}

template <typename Op>
static Value scan(LoweringBuilder &builder, Op op, ScatterMode mode,
                  Type accumulator, double initial) {
  Type type = elementTypeOf(op);
  Value input = builder.get(op.getInput());
  auto scanOp = sched::ScanOp::create(
      builder, input, *getAxis(op, op.getAxis(), rankOf(op)), op.getReverse(),
      getElementAttr(accumulator, initial));

  Location loc = op.getLoc();
  Block *body = builder.createBlock(
      &scanOp.getBody(), {}, {elementTypeOf(input), getSignless(accumulator)},
      {loc, loc});
  Scalar running(builder, body->getArgument(1));
  Scalar next = combine(
      mode, accumulator, running,
      convertElement({builder, body->getArgument(0)}, type, accumulator));
  Scalar shown =
      convertElement(op.getExclusive() ? running : next, accumulator, type);
  sched::YieldOp::create(builder, ValueRange{Value(shown), Value(next)});
  return scanOp;
}

static Value lowerCumulativeSum(LoweringBuilder &builder, CumulativeSumOp op) {
  return scan(builder, op, ScatterMode::add,
              getAccumulatorType(elementTypeOf(op), INT64_MAX), 0);
}

static Value lowerCumulativeProduct(LoweringBuilder &builder,
                                    CumulativeProductOp op) {
  return scan(builder, op, ScatterMode::mul,
              getAccumulatorType(elementTypeOf(op), INT64_MAX), 1);
}

template <typename Op>
static Value lowerCumulativeExtremum(LoweringBuilder &builder, Op op) {
  double limit = HUGE_VAL;
  if (auto type = dyn_cast<FloatType>(elementTypeOf(op));
      type && op.getExclusive())
    limit = APFloat::getLargest(type.getFloatSemantics()).convertToDouble();
  constexpr bool isMax = std::is_same_v<Op, CumulativeMaximumOp>;
  return scan(builder, op, isMax ? ScatterMode::max : ScatterMode::min,
              getWideType(elementTypeOf(op)), isMax ? -limit : limit);
}

void addReductionLowerings(LoweringTable &table) {
  table.add(lowerSum);
  table.add(lowerProduct);
  table.add(lowerMean);
  table.add(lowerExtremum<ReductionMaxOp>);
  table.add(lowerExtremum<ReductionMinOp>);
  table.add(lowerCumulativeSum);
  table.add(lowerCumulativeProduct);
  table.add(lowerCumulativeExtremum<CumulativeMaximumOp>);
  table.add(lowerCumulativeExtremum<CumulativeMinimumOp>);
}

} // namespace mps
