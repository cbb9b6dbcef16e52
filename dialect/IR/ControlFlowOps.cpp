#include "dialect/IR/ControlFlowOps.h"

#include "dialect/IR/ShapeRules.h"
#include "dialect/Support/Errors.h"
#include "mlir/IR/TypeUtilities.h"

#define GET_OP_CLASSES
#include "dialect/IR/ControlFlowOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerControlFlowOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/ControlFlowOps.cpp.inc"
      >();
}

LogicalResult verifyOneElement(Operation *op, int64_t elementCount) {
  if (elementCount != 1)
    return op->emitOpError()
           << "needs a predicate or bound of one element, but has "
           << elementCount;
  return success();
}

FailureOr<uint64_t> getTripCount(Operation *op, int64_t lower, int64_t upper,
                                 int64_t step) {
  if (step <= 0)
    return op->emitOpError() << "needs a positive step, but has " << step;
  return upper <= lower
             ? 0
             : llvm::divideCeil(static_cast<uint64_t>(upper) - lower, step);
}

LogicalResult verifyCallDepth(Operation *op, unsigned depth) {
  if (depth >= maxCallDepth)
    return emitUnsupported(op)
           << "nests calls more than " << maxCallDepth << " deep";
  return success();
}

/// Checks that values of the types `from` can stand for those of `to`.
static LogicalResult verifyFlow(Operation *op, TypeRange from, TypeRange to) {
  auto fits = [](Type a, Type b) {
    return isa<TensorType>(a) && isa<TensorType>(b) &&
           getElementTypeOrSelf(a) == getElementTypeOrSelf(b) &&
           succeeded(verifyCompatibleShape(a, b));
  };
  if (!llvm::all_of_zip(from, to, fits))
    return op->emitOpError()
           << "passes (" << from << ") where (" << to << ") are expected";
  return success();
}

template <typename Terminator = YieldOp>
static LogicalResult verifyExit(Operation *op, Region &region, TypeRange to) {
  Block &block = region.front();
  auto terminator =
      block.empty() ? nullptr : dyn_cast<Terminator>(block.back());
  if (!terminator)
    return op->emitOpError()
           << "needs a region that ends in " << Terminator::getOperationName();
  TypeRange types = terminator->getOperandTypes();
  bool hasPredicate = std::is_same_v<Terminator, ConditionOp> && !types.empty();
  return verifyFlow(op, types.drop_front(hasPredicate), to);
}

LogicalResult IfOp::verify() {
  if (failed(verifyExit(*this, getThenRegion(), getResultTypes())))
    return failure();
  return getElseRegion().empty()
             ? verifyFlow(*this, {}, getResultTypes())
             : verifyExit(*this, getElseRegion(), getResultTypes());
}

LogicalResult WhileOp::verify() {
  TypeRange carried = getBefore().getArgumentTypes();
  return success(succeeded(verifyFlow(*this, getOperandTypes(), carried)) &&
                 succeeded(verifyExit<ConditionOp>(*this, getBefore(),
                                                   getResultTypes())) &&
                 succeeded(verifyExit<ConditionOp>(
                     *this, getBefore(), getAfter().getArgumentTypes())) &&
                 succeeded(verifyExit(*this, getAfter(), carried)));
}

LogicalResult ForOp::verify() {
  SmallVector<Type> entering = {getLower().getType()};
  llvm::append_range(entering, getInitial().getTypes());
  TypeRange arguments = getRegion().getArgumentTypes();
  return success(
      succeeded(verifySameElementType(*this, getOperands().take_front(3))) &&
      succeeded(verifyFlow(*this, entering, arguments)) &&
      succeeded(verifyExit(*this, getRegion(), arguments.drop_front())) &&
      succeeded(verifyExit(*this, getRegion(), getResultTypes())));
}

LogicalResult ControlDependencyOp::verify() {
  return verifyExit(*this, getRegion(), getResultTypes());
}

FunctionOpInterface CallOp::findCallee() {
  return SymbolTable::lookupNearestSymbolFrom<FunctionOpInterface>(
      *this, getCalleeAttr());
}

LogicalResult CallOp::verify() {
  FunctionOpInterface callee = findCallee();
  if (!callee || callee.isExternal())
    return emitUnsupported(*this) << "calls " << getCalleeAttr()
                                  << ", which this module does not define";
  // The callee may not have been verified yet.
  auto attr = callee->getAttrOfType<TypeAttr>("function_type");
  auto type = attr ? dyn_cast<FunctionType>(attr.getValue()) : nullptr;
  if (!type)
    return emitOpError("calls a function that has no type");
  return success(
      succeeded(verifyFlow(*this, getOperandTypes(), type.getInputs())) &&
      succeeded(verifyFlow(*this, type.getResults(), getResultTypes())));
}

} // namespace mps
