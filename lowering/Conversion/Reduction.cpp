#include "dialect/IR/ReductionOps.h"
#include "lowering/Conversion/Lowerings.h"

using namespace mlir;

namespace mps {

/// The error of an f32 sum grows with its length, so long ones use f64.
static constexpr int64_t maxF32Terms = 1024;

/// A type in which `count` values of `type` add up without trouble.
static Type getSumType(Type type, int64_t count) {
  Builder builder(type.getContext());
  if (isa<FloatType>(type))
    return count <= maxF32Terms ? builder.getF32Type() : builder.getF64Type();
  bool fits = type.getIntOrFloatBitWidth() + llvm::Log2_64_Ceil(count + 1) < 64;
  return builder.getIntegerType(fits ? 64 : 128);
}

static Value lowerMean(LoweringBuilder &builder, ReductionMeanOp op) {
  Value input = op.getInput();
  Shape axes = *getReducedAxes(op, op.getAxes(), rankOf(input));
  int64_t count = elementCountOf(input) / elementCountOf(op);
  Type type = elementTypeOf(op);
  Type sumType = getSumType(type, count);
  Value sum = builder.reduce(
      builder.get(input), axes, builder.getZeroAttr(sumType),
      [&](ArrayRef<Scalar> x) { return x[1] + x[0].to(type).to(sumType); });
  Value mean = builder.map(shapeOf(sum), sum, [&](ArrayRef<Scalar> x) {
    return (x[0] / static_cast<double>(count)).to(type);
  });
  return builder.reshape(mean, shapeOf(op));
}

void addReductionLowerings(LoweringTable &table) { table.add(lowerMean); }

} // namespace mps
