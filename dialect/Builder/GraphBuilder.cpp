#include "dialect/Builder/GraphBuilder.h"

#include "dialect/IR/StructureOps.h"

using namespace mlir;

namespace mps {

Operation *GraphBuilder::build(StringRef mnemonic, ArrayRef<Term> operands,
                               Attributes attributes,
                               TypeRange resultElementTypes) {
  OperationState state(getLoc(), ("mps." + mnemonic).str());
  state.addOperands(presentValues(llvm::to_vector_of<Value>(operands)));
  state.addAttributes(attributes);
  for (Type type : resultElementTypes)
    state.addTypes(UnrankedTensorType::get(type));
  if (state.name.hasTrait<OpTrait::AttrSizedOperandSegments>())
    state.addAttribute(
        "operandSegmentSizes",
        getDenseI32ArrayAttr(llvm::map_to_vector(
            operands, [](Term operand) { return operand ? 1 : 0; })));
  Operation *op = OpBuilder::create(state);
  if (!canInferResultTypes(op))
    return op;
  InferredTypes types = cast<GraphOp>(op).inferResultTypes();
  sawFailure |= failed(types);
  if (succeeded(types))
    for (auto [result, type] : llvm::zip(op->getResults(), *types))
      result.setType(type);
  return op;
}

Terms GraphBuilder::emit(StringRef mnemonic, ArrayRef<Term> operands,
                         Attributes attributes, TypeRange resultElementTypes) {
  return getAll(
      build(mnemonic, operands, attributes, resultElementTypes)->getResults());
}

Terms GraphBuilder::getAll(ValueRange values) {
  return llvm::map_to_vector(values, [&](Value value) { return get(value); });
}

Term GraphBuilder::constant(TypedAttr value) {
  return get(ConstantOp::create(*this, value.getType(), value));
}

Term GraphBuilder::scalar(double number, Type elementType) {
  if (auto complex = dyn_cast<ComplexType>(elementType))
    return scalar(number, complex.getElementType()).cast(elementType);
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

Term GraphBuilder::ints(const IntList &list) {
  if (std::optional<Extents> numbers = list.getNumbers())
    return constant(getIntsAttr(
        RankedTensorType::get(std::ssize(*numbers), getSi64()), *numbers));
  Terms pieces;
  for (const auto &[numbers, tensor] : list.parts) {
    Term piece = tensor ? tensor.toIndex() : ints(numbers);
    bool isVector = piece.hasRank() && piece.rank() == 1;
    pieces.push_back(isVector ? piece : piece.reshape(-1));
  }
  return concat(pieces, 0);
}

Term GraphBuilder::range(const IntList &count) {
  Term shape = ints(count);
  return shape.apply("get_coordinates", ints(0)).toIndex();
}

Term GraphBuilder::positions(const Extents &shape, int64_t axis) {
  Extents line(shape.size(), 1);
  line[axis] = shape[axis];
  return ints(line).apply("get_coordinates", ints(axis));
}

} // namespace mps
