#include "dialect/IR/ActivationOps.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Conversion/Transcendentals.h"

using namespace mlir;

namespace mps {

static Value lowerSoftmax(LoweringBuilder &builder, SoftmaxOp op) {
  ArrayRef<int64_t> shape = shapeOf(op);
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  Shape folded = {llvm::product_of(shape.take_front(axis)), shape[axis],
                  llvm::product_of(shape.drop_front(axis + 1))};
  Value input = builder.reshape(builder.get(op.getInput()), folded);
  return builder.reshape(builder.callLibrary("onednn.softmax", input, folded),
                         shape);
}

void addActivationLowerings(LoweringTable &table) {
  using X = ArrayRef<Scalar>;
  table.addElementwise("sigmoid", [](X x) { return sigmoid(x[0]); });
  table.addElementwise("swish", [](X x) { return swish(x[0]); });
  table.addElementwise("gelu", [](X x) { return gelu(x[0]); });
  table.add(lowerSoftmax);
}

} // namespace mps
