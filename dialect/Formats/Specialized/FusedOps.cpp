#include "dialect/Formats/Specialized/FusedOps.h"

#include "dialect/Builder/GraphBuilder.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Rewriting.h"

using namespace mlir;

namespace mps {

static bool isFloatTensor(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getElementType().isFloat();
}

/// Ignoring an attribute that we do not know could change the numbers.
static LogicalResult checkAttributes(Operation *op) {
  for (NamedAttribute attribute : getAllAttributes(op))
    if (StringRef name = attribute.getName();
        !name.contains('.') && name != "operandSegmentSizes")
      return emitUnsupported(op)
             << "has the unknown attribute " << attribute.getName();
  return success();
}

static Value roundToResult(GraphBuilder &builder, Value value, Operation *op) {
  return builder.get(value).cast(elementTypeOf(op->getResult(0)));
}

FailureOr<Value> expandRmsNorm(Operation *op) {
  if (op->getNumOperands() != 3 || op->getNumResults() != 1 ||
      !isFloatTensor(op->getResult(0).getType()) ||
      !llvm::all_of(op->getOperands().take_front(2).getTypes(), isFloatTensor))
    return emitUnsupported(op)
           << "is known only on a float input, an epsilon and axes";
  if (failed(checkAttributes(op)))
    return failure();

  GraphBuilder builder(op);
  Type f32 = builder.getF32Type();
  Value input = builder.get(op->getOperand(0)).toF32();
  Value epsilon = builder.get(op->getOperand(1)).toF32();
  Type reduced =
      RankedTensorType::get(Shape(rankOf(input), ShapedType::kDynamic), f32);
  Value squares = createDeclared(builder, "square", input, input.getType());
  Value mean = createDeclared(
      builder, "reduction_mean", {squares, op->getOperand(2)}, reduced,
      builder.getNamedAttr("keep_dims", builder.getUnitAttr()));
  Value sum = createDeclared(builder, "add", {mean, epsilon}, reduced);
  Value factor =
      createDeclared(builder, "reciprocal_square_root", sum, reduced);
  Type whole = RankedTensorType::get(shapeOf(op->getResult(0)), f32);
  return roundToResult(
      builder, createDeclared(builder, "multiply", {input, factor}, whole), op);
}

/// True if the operands are q, k, v, perhaps a mask, and a scale.
static bool hasKnownAttentionOperands(Operation *op) {
  unsigned count = op->getNumOperands();
  if ((count != 4 && count != 5) ||
      !llvm::all_of(op->getOperandTypes(), isFloatTensor))
    return false;
  auto sizes = op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes");
  std::array<int32_t, 5> known{1, 1, 1, count == 5, 1};
  return !sizes ||
         sizes.asArrayRef().take_front(known.size()) == ArrayRef(known);
}

FailureOr<Value> expandAttention(Operation *op) {
  if (!hasKnownAttentionOperands(op) || op->getNumResults() != 1 ||
      !isFloatTensor(op->getResult(0).getType()) ||
      rankOf(op->getResult(0)) < 2 || rankOf(op->getOperand(1)) < 2)
    return emitUnsupported(op) << "is known only on float queries, keys and "
                                  "values, an optional mask and a scale";
  if (failed(checkAttributes(op)))
    return failure();

  GraphBuilder builder(op);
  Type f32 = builder.getF32Type();
  SmallVector<Value> operands;
  for (Value operand : op->getOperands())
    operands.push_back(builder.get(operand).toF32());
  auto resultType = RankedTensorType::get(shapeOf(op->getResult(0)), f32);
  Shape shape(resultType.getShape());
  shape.back() = shapeOf(operands[1]).drop_back().back();
  Type scoreType = resultType.clone(shape);

  Value scores = createDeclared(
      builder, "matmul", {operands[0], operands[1]}, scoreType,
      builder.getNamedAttr("transpose_rhs", builder.getBoolAttr(true)));
  scores =
      createDeclared(builder, "multiply", {scores, operands.back()}, scoreType);
  if (operands.size() == 5)
    scores = createDeclared(builder, "add", {scores, operands[3]}, scoreType);
  Value weights =
      createDeclared(builder, "softmax", {scores, builder.ints(-1)}, scoreType);
  return roundToResult(
      builder,
      createDeclared(builder, "matmul", {weights, operands[2]}, resultType),
      op);
}

} // namespace mps
