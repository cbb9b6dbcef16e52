#include "dialect/IR/ActivationOps.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Conversion/Transcendentals.h"
#include "lowering/Sched/Ops.h"

using namespace mlir;

namespace mps {

static Value lowerSoftmax(LoweringBuilder &builder, SoftmaxOp op) {
  Extents shape = extentsOf(op);
  Extents folded = foldAround(shape, *getAxis(op, op.getAxis(), rankOf(op)));
  Value input =
      builder.convertFloats(builder.reshape(builder.get(op.getInput()), folded),
                            builder.getF32Type());
  Value result = builder.callPrimitive(builder.getAttr<sched::SoftmaxAttr>(),
                                       input, input.getType());
  return builder.reshape(builder.finishSums(result, elementTypeOf(op)), shape);
}

void addActivationLowerings(LoweringTable &table) {
  using X = ArrayRef<Scalar>;
  table.addElementwise(
      "relu", [](X x) { return select(x[0] <= 0, x[0].constant(0), x[0]); });
  table.addElementwise("relu_gradient", [](X x) {
    return select(x[1] > 0, x[0], x[0].constant(0));
  });
  table.addElementwise("leaky_relu",
                       [](X x) { return select(x[0] > 0, x[0], x[1] * x[0]); });
  table.addElementwise("leaky_relu_gradient",
                       [](X x) { return select(x[1] > 0, x[0], x[2] * x[0]); });
  table.addElementwise("sigmoid_gradient", [](X x) {
    return x[0] * sigmoid(x[1]) * sigmoid(-x[1]);
  });
  table.addElementwise("sigmoid", [](X x) { return sigmoid(x[0]); });
  table.addElementwise("swish", [](X x) { return swish(x[0]); });
  table.addElementwise("gelu", [](X x) { return gelu(x[0]); });
  table.add(lowerSoftmax);
}

} // namespace mps
