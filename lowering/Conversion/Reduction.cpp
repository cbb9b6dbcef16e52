#include "dialect/IR/MovementOps.h"
#include "dialect/IR/ReductionOps.h"
#include "lowering/Conversion/Combiners.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace mps {

using X = ArrayRef<Scalar>;

template <typename Op>
static Extent getTermCount(Op op) {
  return extentsOf(op.getInput())
      .pick(*getReducedAxes(op, op.getAxes(), rankOf(op.getInput())))
      .getProduct();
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
  return builder.reshape(folded, extentsOf(op));
}

template <typename Op>
static Value narrow(LoweringBuilder &builder, Op op, Value folded,
                    Type accumulator) {
  return builder.map(extentsOf(op), folded, [&](X x) {
    return convertElement(x[0], accumulator, elementTypeOf(op));
  });
}

static Value accumulateSum(LoweringBuilder &builder, auto op, Type type) {
  return accumulate(builder, op, type, 0, [&](X x) {
    return combine(ScatterMode::add, type, x[1], x[0]);
  });
}

/// Has `lower` add the op's terms in the type that their count calls for. If
/// only a run knows which that is, the wider one serves, unless the bits must
/// be those of code for one size.
template <typename Op>
static Value withAccumulator(LoweringBuilder &builder, Op op,
                             function_ref<Value(Type)> lower) {
  Extent count = getTermCount(op);
  Type wide = getAccumulatorType(elementTypeOf(op), count);
  Type narrow =
      getAccumulatorType(elementTypeOf(op), minOf(count, maxF32Terms));
  if (wide == narrow || isProvablyAtMost(maxF32Terms + 1, count) ||
      !isDeterministic(op))
    return lower(wide);
  return builder.map(extentsOf(op), {lower(narrow), lower(wide)}, [&](X x) {
    Scalar limit = makeScalar(builder, builder.getIndexType(), maxF32Terms);
    return select(limit >= count, x[0], x[1]);
  });
}

static Value lowerSum(LoweringBuilder &builder, ReductionSumOp op) {
  return withAccumulator(builder, op, [&](Type type) {
    return narrow(builder, op, accumulateSum(builder, op, type), type);
  });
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
  Extent count = getTermCount(op);
  Type type = elementTypeOf(op);
  auto divideSum = [&](Type sumType) {
    return builder.map(
        extentsOf(op), accumulateSum(builder, op, sumType), [&](X x) {
          if (!isa<ComplexType>(type))
            return (x[0] / count).to(type);
          auto sum = ComplexScalar::unpack(x[0], sumType);
          return sum.scale(1 / sum.re.constantOf(count)).pack(type);
        });
  };
  if (!isa<IntegerType>(type))
    return withAccumulator(builder, op, divideSum);
  unsigned width = getBitWidth(type);
  bool fits =
      width < 63 && isProvablyAtMost(count + 1, int64_t{1} << (63 - width));
  return divideSum(builder.getIntegerType(fits ? 64 : 128, /*isSigned=*/true));
}

/// Takes a float's bits to a signed integer of the same order, and back.
static Scalar flipIfNegative(Scalar bits) {
  unsigned width = getBitWidth(bits.getType());
  return bits.apply<arith::XOrIOp>(
      (bits >> (width - 1)) & bits.constant(APInt::getSignedMaxValue(width)));
}

/// A reduction to one number may read its input in any order, and so as it lies
/// before any views. It goes by rows first, which threads can share.
static std::pair<Value, SmallVector<Shape, 2>> planExtremum(auto op) {
  constexpr int64_t minRow = 256, minSize = 1 << 14;
  Value input = op.getInput();
  Shape axes = *getReducedAxes(op, op.getAxes(), rankOf(input));
  if (sizeOf(op) != 1 || sizeOf(input).estimate() < minSize)
    return {input, {axes}};
  while (isa_and_present<PermuteOp, ReshapeOp>(input.getDefiningOp()))
    input = input.getDefiningOp()->getOperand(0);
  Extents shape = extentsOf(input);
  int64_t rank = rankOf(input), first = rank - 1;
  while (first > 0 && shape.dropFront(first).getProduct().estimate() < minRow)
    --first;
  return {input,
          {llvm::to_vector(llvm::seq(first, rank)),
           llvm::to_vector(llvm::seq(first))}};
}

/// Floats are compared as integers, whose maximum is one quick instruction.
template <typename Op>
static Value lowerExtremum(LoweringBuilder &builder, Op op) {
  constexpr bool isMax = std::is_same_v<Op, ReductionMaxOp>;
  double worst = isMax ? -HUGE_VAL : HUGE_VAL;
  Type type = getWideType(elementTypeOf(op));
  auto keepBest = [](X x) {
    return isMax ? maximum(x[1], x[0]) : minimum(x[1], x[0]);
  };
  if (!isa<FloatType>(type))
    return narrow(builder, op, accumulate(builder, op, type, worst, keepBest),
                  type);

  unsigned width = getBitWidth(type);
  Type word = builder.getIntegerType(width);
  APInt lowest = APInt::getSignedMinValue(width),
        infinite = FloatAttr::get(type, HUGE_VAL).getValue().bitcastToAPInt();
  APInt initial = isMax ? ~infinite : infinite, best = isMax ? ~lowest : lowest;
  auto [input, stages] = planExtremum(op);
  Value keys = builder.reduce(
      builder.get(input), stages[0], builder.getIntegerAttr(word, initial),
      [&](X x) {
        Scalar number = x[0].to(type),
               key = flipIfNegative(number.bitcast(word));
        return keepBest(
            {select(isNaN(number),
                    key.constant(op.getPropagateNans() ? best : initial), key),
             x[1]});
      });
  if (stages.size() > 1 && !stages[1].empty())
    keys = builder.reduce(keys, stages[1],
                          builder.getIntegerAttr(word, initial), keepBest);
  return builder.map(
      extentsOf(op), builder.reshape(keys, extentsOf(op)), [&](X x) {
        return canonicalizeNaN(flipIfNegative(x[0]).bitcast(type))
            .to(elementTypeOf(op));
      });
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
