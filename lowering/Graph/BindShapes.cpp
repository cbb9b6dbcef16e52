#include "dialect/Builder/FoldIntegers.h"
#include "dialect/Support/Errors.h"
#include "dialect/Transforms/Decomposition/Decompose.h"
#include "lowering/Graph/Functions.h"
#include "lowering/Sched/Passes.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_BINDSHAPESPASS
#include "lowering/Sched/Passes.h.inc"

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
  if (!isa<GraphOp>(op))
    return emitUnsupported(op) << "is not an op of the mps dialect";
  if (failed(bindResultTypes(op)))
    return failure();
  if (!llvm::all_of(op->getResultTypes(), isStatic))
    return emitUnsupported(op) << "has a shape that depends on data";
  return success();
}

static FailureOr<SmallVector<Value>> expandComposite(Operation *op) {
  SmallVector<Value> values;
  if (!DecompositionTable::get().isComposite(op))
    return values;
  if (!hasOnlyEmptyResults(op))
    return DecompositionTable::get().expand(op);
  for (Type type : op->getResultTypes())
    values.push_back(GraphBuilder(op).constant(
        DenseElementsAttr::getFromRawBuffer(cast<ShapedType>(type), {})));
  return values;
}

/// Builds a simpler form of the op before it, if there is one.
static FailureOr<SmallVector<Value>> simplify(Operation *op, Expansion expand) {
  SmallVector<Value> values =
      llvm::map_to_vector(foldIntegers(op), [&](DenseElementsAttr value) {
        return GraphBuilder(op).constant(value).getValue();
      });
  if (values.empty())
    return expand(op);
  return values;
}

LogicalResult bindBody(func::FuncOp function, Expansion expand) {
  Block &body = function.front();
  for (Operation *op = &body.front(); op != &body.back();) {
    if (failed(bindResults(op)))
      return failure();
    Operation *previous = op->getPrevNode();
    FailureOr<SmallVector<Value>> replacements = simplify(op, expand);
    if (failed(replacements))
      return failure();
    if (replacements->empty()) {
      op = op->getNextNode();
      continue;
    }
    op->replaceAllUsesWith(*replacements);
    op->erase();
    // The new ops may be composites too.
    op = previous ? previous->getNextNode() : &body.front();
  }
  function.setType(FunctionType::get(function.getContext(),
                                     body.getArgumentTypes(),
                                     body.back().getOperandTypes()));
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
    for (BlockArgument argument : function.getArguments())
      if (!isStatic(argument.getType()))
        return function.emitError()
               << "needs a shape for argument " << argument.getArgNumber();

    if (failed(bindBody(function, expandComposite)))
      return failure();
    return verifyState(function);
  }

  void runOnOperation() override {
    if (failed(bind(getOperation())))
      signalPassFailure();
  }
};

} // namespace

} // namespace mps
