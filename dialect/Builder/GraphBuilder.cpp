#include "dialect/Builder/GraphBuilder.h"

#include "dialect/IR/StructureOps.h"

using namespace mlir;

namespace mps {

Operation *GraphBuilder::build(StringRef mnemonic, ArrayRef<Value> operands,
                               ArrayRef<NamedAttribute> attributes,
                               TypeRange resultElementTypes) {
  OperationState state(getLoc(), ("mps." + mnemonic).str());
  state.addOperands(presentValues(operands));
  state.addAttributes(attributes);
  for (Type type : resultElementTypes)
    state.addTypes(UnrankedTensorType::get(type));
  if (state.name.hasTrait<OpTrait::AttrSizedOperandSegments>())
    state.addAttribute(
        "operandSegmentSizes",
        getDenseI32ArrayAttr(llvm::map_to_vector(
            operands, [](Value operand) { return operand ? 1 : 0; })));
  Operation *op = OpBuilder::create(state);
  if (!canInferResultTypes(op))
    return op;
  // A failure has been reported, and leaves an op that will not verify.
  InferredTypes types = llvm::cast<GraphOp>(op).inferResultTypes();
  if (succeeded(types))
    for (auto [result, type] : llvm::zip(op->getResults(), *types))
      result.setType(type);
  return op;
}

Value GraphBuilder::apply(StringRef mnemonic, ArrayRef<Value> operands,
                          ArrayRef<NamedAttribute> attributes) {
  return build(mnemonic, operands, attributes, elementTypeOf(operands.front()))
      ->getResult(0);
}

Value GraphBuilder::scalar(double number, Type elementType) {
  if (auto complex = dyn_cast<ComplexType>(elementType))
    return cast(scalar(number, complex.getElementType()), elementType);
  Attribute value;
  if (isa<FloatType>(elementType))
    value = getFloatAttr(elementType, number);
  else
    value = getIntegerAttr(
        elementType, APInt(64, static_cast<int64_t>(number), /*isSigned=*/true)
                         .trunc(getBitWidth(elementType)));
  return constant(
      DenseElementsAttr::get(RankedTensorType::get({}, elementType), value));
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
  return build("cast", input,
               getNamedAttr("resultElementType", TypeAttr::get(elementType)),
               elementType)
      ->getResult(0);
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
