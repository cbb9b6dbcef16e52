#include "dialect/IR/PoolingOps.h"

#define GET_OP_CLASSES
#include "dialect/IR/PoolingOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerPoolingOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/PoolingOps.cpp.inc"
      >();
}

FailureOr<Window> getPoolingWindow(Operation *op, const Extents &input,
                                   bool ceilMode) {
  int64_t count =
      op->getAttrOfType<DenseIntElementsAttr>("window_sizes").getNumElements();
  if (count < 1 || count > 4)
    return op->emitOpError() << "needs 1 to 4 window_sizes, but has " << count;
  FailureOr<Shape> sizes = getList(op, "window_sizes", count, 1);
  if (failed(sizes))
    return failure();
  FailureOr<Window> window = getTrailingWindow(op, input, *sizes, ceilMode);
  if (failed(window))
    return failure();
  auto reachesTooFar = [](const WindowAxis &axis) {
    return !axis.outputExtent.isUnknown() && axis.outputExtent != 0 &&
           !(requireAtMost(axis.padBefore, INT32_MAX) &&
             requireAtMost(axis.getOverhang(), INT32_MAX));
  };
  if (multiplyExtents(*sizes) > INT32_MAX ||
      llvm::any_of(*window, reachesTooFar))
    return op->emitOpError()
           << "has a window or padding of over " << INT32_MAX << " cells";
  return window;
}

InferredTypes inferPooled(Operation *op, Value input, bool ceilMode) {
  FailureOr<Window> window = getPoolingWindow(op, extentsOf(input), ceilMode);
  if (failed(window))
    return failure();
  return inferred(getOutputShape(extentsOf(input), *window),
                  elementTypeOf(input));
}

InferredTypes inferPoolingGradient(Operation *op, bool ceilMode) {
  Value input = op->getOperand(1);
  FailureOr<Window> window = getPoolingWindow(op, extentsOf(input), ceilMode);
  if (failed(window) || failed(verifySameElementType(op, op->getOperands())) ||
      failed(verifyShape(op, op->getOperand(0), "gradient",
                         getOutputShape(extentsOf(input), *window))))
    return failure();
  return inferred(input.getType());
}

static LogicalResult verifyIndicesMode(Operation *op, PoolingIndicesMode mode,
                                       size_t rank, size_t windowRank) {
  size_t available = isLocal(mode) ? windowRank : rank;
  if (std::cmp_greater(getFlattenedRank(mode), available))
    return op->emitOpError() << "cannot use " << stringifyEnum(mode) << " on "
                             << available << " axes";
  return success();
}

InferredTypes PoolingMaxOp::inferResultTypes() {
  InferredTypes types = inferPooled(*this, getInput(), getCeilMode());
  if (failed(types) || getIndicesMode() == PoolingIndicesMode::NONE)
    return types;
  if (failed(verifyIndicesMode(*this, getIndicesMode(), rankOf(getInput()),
                               getWindowSizes().size())))
    return failure();
  Type indexType = getIndicesType().value_or(getSi32(getContext()));
  types->push_back(cast<ShapedType>(types->front()).clone(indexType));
  return types;
}

InferredTypes PoolingMaxGradientOp::inferResultTypes() {
  if (!getShape())
    return inferPoolingGradient(*this, getCeilMode());
  PoolingIndicesMode mode = getIndicesMode();
  if (mode == PoolingIndicesMode::NONE ||
      !isa<IntegerType>(elementTypeOf(getSource())))
    return emitOpError(
        "needs integer indices and an indices_mode with a shape");
  FailureOr<Extents> shape = getExtents(*this, getShape());
  if (failed(shape))
    return failure();
  FailureOr<Window> window = getWindow(*shape);
  if (failed(window) ||
      failed(verifyIndicesMode(*this, mode, shape->size(), window->size())))
    return failure();
  for (auto [fromBack, axis] : llvm::enumerate(llvm::reverse(*window)))
    if (axis.kernelExtent > 1 &&
        std::cmp_greater_equal(fromBack, getFlattenedRank(mode)))
      return emitOpError() << "has a window that " << stringifyEnum(mode)
                           << " does not cover";
  Extents pooled = getOutputShape(*shape, *window);
  if (failed(verifyShape(*this, getGradient(), "gradient", pooled)) ||
      failed(verifyShape(*this, getSource(), "indices", pooled)))
    return failure();
  return inferred(*shape, elementTypeOf(getGradient()));
}

} // namespace mps
