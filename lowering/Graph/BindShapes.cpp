#include "dialect/IR/GraphBuilder.h"
#include "dialect/Support/Errors.h"
#include "lowering/Graph/FoldIntegers.h"
#include "lowering/Passes.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_BINDSHAPESPASS
#include "lowering/Passes.h.inc"

static bool isStatic(Type type) {
  return cast<TensorType>(type).hasStaticShape();
}

static LogicalResult bindArgument(BlockArgument argument, StringRef text) {
  auto declared = cast<TensorType>(argument.getType());
  Shape shape;
  bool isValid = true;
  for (StringRef extent : llvm::split(text, 'x'))
    isValid &= text.empty() || !extent.getAsInteger(10, shape.emplace_back());
  if (!isValid || !fitsElementLimit(shape) ||
      failed(verifyCompatibleShape(declared, declared.clone(shape))))
    return emitError(argument.getLoc())
           << "'" << text << "' is not a shape of " << declared;
  argument.setType(declared.clone(shape));
  return success();
}

static LogicalResult bindResults(Operation *op) {
  if (!canInferResultTypes(op))
    return emitUnsupported(op) << "has a shape or axis that depends on data";
  InferredTypes types = refineResultTypes(op);
  if (failed(types))
    return failure();
  if (!llvm::all_of(*types, isStatic))
    return emitUnsupported(op) << "has a shape that depends on data";
  for (auto [result, type] : llvm::zip(op->getResults(), *types))
    result.setType(type);

  SmallVector<DenseElementsAttr> values = foldIntegers(op);
  if (values.empty())
    return success();
  GraphBuilder builder(op);
  for (auto [result, value] : llvm::zip(op->getResults(), values))
    result.replaceAllUsesWith(builder.constant(value));
  op->erase();
  return success();
}

/// The caller's buffer cannot change its shape.
static LogicalResult verifyState(func::FuncOp function) {
  for (auto [index, type] : llvm::enumerate(function.getResultTypes())) {
    auto argument =
        function.getResultAttrOfType<IntegerAttr>(index, stateOfAttrName);
    if (argument && function.getArgumentTypes()[argument.getInt()] != type)
      return function.emitError()
             << "assigns " << type << " to state of type "
             << function.getArgumentTypes()[argument.getInt()];
  }
  return success();
}

namespace {

struct BindShapes final : impl::BindShapesPassBase<BindShapes> {
  using Base::Base;

  LogicalResult bind(func::FuncOp function) {
    for (auto [argument, text] : llvm::zip(function.getArguments(), shapes))
      if (failed(bindArgument(argument, text)))
        return failure();
    Block &body = function.front();
    for (BlockArgument argument : body.getArguments())
      if (!isStatic(argument.getType()))
        return function.emitError()
               << "needs a shape for argument " << argument.getArgNumber();

    for (Operation &op :
         llvm::make_early_inc_range(body.without_terminator())) {
      if (!isa<GraphOp>(op))
        return emitUnsupported(&op) << "is not an op of the mps dialect";
      if (failed(bindResults(&op)))
        return failure();
    }
    function.setType(
        FunctionType::get(&getContext(), body.getArgumentTypes(),
                          body.getTerminator()->getOperandTypes()));
    return verifyState(function);
  }

  void runOnOperation() override {
    if (failed(bind(getOperation())))
      signalPassFailure();
  }
};

} // namespace

} // namespace mps
