#include "dialect/IR/StructureOps.h"

#include "dialect/Support/Errors.h"
#include "mlir/IR/TypeUtilities.h"

#define GET_OP_CLASSES
#include "dialect/IR/StructureOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerStructureOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/StructureOps.cpp.inc"
      >();
}

LogicalResult GraphReturnOp::verify() {
  auto function = dyn_cast_or_null<FunctionOpInterface>((*this)->getParentOp());
  if (!function)
    return emitOpError("must end a function");
  ArrayRef<Type> declared = function.getResultTypes();
  if (declared.size() != getNumOperands())
    return emitOpError() << "returns " << getNumOperands()
                         << " values, but the function declares "
                         << declared.size();
  for (auto [type, value] : llvm::zip(declared, getValues()))
    if (!isa<TensorType>(type) ||
        getElementTypeOrSelf(type) != elementTypeOf(value) ||
        failed(verifyCompatibleShape(type, value.getType())))
      return emitOpError() << "returns " << value.getType()
                           << ", but the function declares " << type;
  return success();
}

static InferredTypes inferFromValue(Operation *op, TypedAttr value) {
  if (!isa<DenseIntOrFPElementsAttr, DenseResourceElementsAttr,
           BufferTensorAttr, ExtentsAttr>(value))
    return emitUnsupported(op)
           << "needs a dense, dense_resource or buffer_tensor value";
  auto type = dyn_cast<RankedTensorType>(value.getType());
  if (!type || !type.hasStaticShape())
    return op->emitOpError()
           << "needs a value of static shape, but has " << value.getType();
  return inferred(type);
}

InferredTypes ConstantOp::inferResultTypes() {
  return inferFromValue(*this, getValue());
}

InferredTypes VariableOp::inferResultTypes() {
  return inferFromValue(*this, getValue());
}

bool isVariable(Value value) {
  return isa_and_present<VariableOp, VariableFromTensorOp>(
      value.getDefiningOp());
}

Value getVariableIdentity(Value variable) {
  auto op = variable.getDefiningOp<VariableFromTensorOp>();
  auto argument = op ? dyn_cast<BlockArgument>(op.getInput()) : nullptr;
  if (argument &&
      isa_and_present<FunctionOpInterface>(argument.getOwner()->getParentOp()))
    return argument;
  return variable;
}

static LogicalResult verifyIsVariable(Operation *op, Value variable) {
  if (!isVariable(variable))
    return op->emitOpError("needs the result of variable_from_tensor");
  return success();
}

InferredTypes ReadVariableOp::inferResultTypes() {
  if (failed(verifyIsVariable(*this, getVariable())))
    return failure();
  return inferred(getVariable().getType());
}

InferredTypes AssignVariableOp::inferResultTypes() {
  if (failed(verifyIsVariable(*this, getVariable())) ||
      failed(verifySameElementType(*this, getOperands())))
    return failure();
  if (failed(verifyCompatibleShapes(getOperandTypes())))
    return emitOpError() << "assigns " << getValue().getType()
                         << " to a variable of " << getVariable().getType();
  return SmallVector<Type>();
}

} // namespace mps
