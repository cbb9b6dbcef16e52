#include "dialect/Transforms/UpstreamOps.h"

#include "dialect/Builder/GraphBuilder.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Rewriting.h"

using namespace mlir;

namespace mps {

static Type getSignedElement(Type type) {
  if (type.isIndex())
    return IntegerType::get(type.getContext(), 64, IntegerType::Signed);
  if (type.isSignlessInteger() && !type.isInteger(1))
    return IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth(),
                            IntegerType::Signed);
  return type;
}

static Type getTensorType(Type type) {
  if (auto tensor = dyn_cast<TensorType>(type))
    return tensor.clone(getSignedElement(tensor.getElementType()));
  return type.isIntOrIndexOrFloat()
             ? RankedTensorType::get({}, getSignedElement(type))
             : type;
}

static void makeTensors(ValueRange values) {
  for (Value value : values)
    value.setType(getTensorType(value.getType()));
}

static LogicalResult rewriteControlFlow(Operation *op) {
  if (op->getAttr("unsignedCmp"))
    return emitUnsupported(op) << "compares its bounds as unsigned";
  Attribute callee = op->getAttr("callee");
  makeTensors(op->getResults());
  for (Region &region : op->getRegions())
    makeTensors(region.getArguments());
  op = renameOp(op, ("mps." + op->getName().stripDialect()).str());
  if (callee)
    op->setAttr("callee", callee);
  return success();
}

static FailureOr<Value> rewriteConstant(Operation *op, TensorType type) {
  Attribute value = op->getAttr("value");
  auto typed = dyn_cast_or_null<TypedAttr>(value);
  if (!typed || getTensorType(typed.getType()) != type)
    return op->emitOpError("needs a value of its result's type");
  GraphBuilder builder(op);
  if (auto integer = dyn_cast<IntegerAttr>(value))
    return builder.constant(DenseElementsAttr::get(type, integer.getValue()))
        .getValue();
  if (auto real = dyn_cast<FloatAttr>(value))
    return builder.constant(DenseElementsAttr::get(type, real.getValue()))
        .getValue();
  if (auto dense = dyn_cast<DenseIntElementsAttr>(value))
    return builder
        .constant(DenseElementsAttr::getFromRawBuffer(type, dense.getRawData()))
        .getValue();
  return builder.constant(typed).getValue();
}

/// The glue between a tensor of one element and a scalar.
static FailureOr<Value> rewriteScalarGlue(Operation *op, TensorType type) {
  StringRef name = op->getName().stripDialect();
  if (op->getNumOperands() == 0 ||
      (name != "extract" && op->getNumOperands() > 1))
    return emitUnsupported(op) << "is supported only on one value";
  Value input = op->getOperand(0);
  auto from = dyn_cast<TensorType>(input.getType());
  if (!from)
    return op->emitOpError() << "cannot take " << input.getType();
  GraphBuilder builder(op);
  if (name.ends_with("cast"))
    return createDeclared(builder, "cast", input, type);
  // An index into a tensor of one element can only be 0.
  if (from.hasStaticShape() &&
      !llvm::all_of(from.getShape(),
                    [](int64_t extent) { return extent == 1; }))
    return emitUnsupported(op)
           << "is supported only on a tensor of one element";
  if (!type.hasStaticShape())
    return op->emitOpError("needs a result of static shape");
  return createDeclared(builder, "reshape",
                        {input, builder.ints(type.getShape())}, type);
}

static LogicalResult rewriteValueOp(Operation *op) {
  auto type =
      op->getNumResults() == 1
          ? dyn_cast<TensorType>(getTensorType(op->getResult(0).getType()))
          : nullptr;
  if (!type || op->getNumRegions() != 0)
    return op->emitOpError("must give one number or tensor");
  FailureOr<Value> value = op->getName().stripDialect() == "constant"
                               ? rewriteConstant(op, type)
                               : rewriteScalarGlue(op, type);
  if (failed(value))
    return failure();
  op->getResult(0).replaceAllUsesWith(*value);
  op->erase();
  return success();
}

LogicalResult rewriteUpstreamOps(Operation *root) {
  // In this order an op's operands are tensors by the time it is rewritten.
  SmallVector<Operation *> ops;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) { ops.push_back(op); });
  for (Operation *op : ops) {
    StringRef name = op->getName().getStringRef();
    LogicalResult result = success();
    if (name.starts_with("scf.") || name == "func.call")
      result = rewriteControlFlow(op);
    else if (name.starts_with("arith.") || name.starts_with("tensor.") ||
             name == "builtin.unrealized_conversion_cast")
      result = rewriteValueOp(op);
    if (failed(result))
      return failure();
  }
  return success();
}

} // namespace mps
