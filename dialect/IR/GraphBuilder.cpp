#include "dialect/IR/GraphBuilder.h"

#include "dialect/IR/StructureOps.h"

using namespace mlir;

namespace mps {

Value GraphBuilder::apply(StringRef mnemonic, ValueRange operands,
                          ArrayRef<NamedAttribute> attributes) {
  OperationState state(getLoc(), ("mps." + mnemonic).str(), operands,
                       UnrankedTensorType::get(getF32Type()), attributes);
  Operation *op = OpBuilder::create(state);
  // A failure has been reported, and leaves an op that will not verify.
  InferredTypes types = llvm::cast<GraphOp>(op).inferResultTypes();
  if (succeeded(types))
    op->getResult(0).setType(types->front());
  return op->getResult(0);
}

Value GraphBuilder::constant(TypedAttr value) {
  return ConstantOp::create(*this, value.getType(), value);
}

Value GraphBuilder::ints(ArrayRef<int64_t> values) {
  auto type = RankedTensorType::get(std::ssize(values),
                                    getIntegerType(64, /*isSigned=*/true));
  return constant(DenseElementsAttr::get(type, values));
}

Value GraphBuilder::cast(Value input, Type elementType) {
  if (elementTypeOf(input) == elementType)
    return input;
  return apply("cast", input,
               getNamedAttr("resultElementType", TypeAttr::get(elementType)));
}

Value GraphBuilder::reshape(Value input, ArrayRef<int64_t> shape) {
  return shapeOf(input) == shape ? input
                                 : apply("reshape", {input, ints(shape)});
}

Value GraphBuilder::permute(Value input, ArrayRef<int64_t> permutation) {
  return llvm::is_sorted(permutation)
             ? input
             : apply("permute", {input, ints(permutation)});
}

} // namespace mps
