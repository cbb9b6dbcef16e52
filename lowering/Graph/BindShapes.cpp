#include "dialect/Builder/FoldIntegers.h"
#include "dialect/IR/QuantizationOps.h"
#include "dialect/IR/StructureOps.h"
#include "dialect/Support/Errors.h"
#include "dialect/Transforms/Decomposition/Decompose.h"
#include "lowering/Graph/Functions.h"
#include "lowering/Sched/Passes.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_BINDSHAPESPASS
#include "lowering/Sched/Passes.h.inc"

static LogicalResult bindArgument(BlockArgument argument, StringRef text) {
  auto declared = cast<TensorType>(argument.getType());
  SymbolScope *scope = SymbolScope::getCurrent();
  Extents shape;
  bool isValid = true;
  for (StringRef extent : llvm::split(text, 'x')) {
    bool isOpen = scope && extent.consume_front("?");
    int64_t number = 0;
    isValid &= text.empty() || !extent.getAsInteger(10, number);
    if (!text.empty())
      shape.push_back(isOpen ? scope->addSymbol(number) : Extent(number));
  }
  if (!isValid || !fitsElementLimit(shape) ||
      (declared.hasRank() &&
       !llvm::all_of_zip(extentsOf(declared), shape, areCompatible)))
    return emitError(argument.getLoc())
           << "'" << text << "' is not a shape of " << declared;
  argument.setType(getTensorType(shape, declared.getElementType()));
  return success();
}

static LogicalResult bindResults(Operation *op) {
  if (!isa<GraphOp>(op))
    return emitUnsupported(op) << "is not an op of the mps dialect";
  if (SymbolScope *scope = SymbolScope::getCurrent())
    scope->setOrigin(op);
  if (failed(bindResultTypes(op)))
    return failure();
  if (!llvm::all_of(op->getResultTypes(), isBound))
    return emitUnsupported(op) << "has a shape that depends on data";
  return success();
}

static FailureOr<SmallVector<Value>> expandComposite(Operation *op) {
  SmallVector<Value> values;
  if (!DecompositionTable::get().isComposite(op) || hasPlainCodes(op))
    return values;
  if (!hasOnlyEmptyResults(op))
    return DecompositionTable::get().expand(op);
  GraphBuilder builder(op);
  for (Value result : op->getResults())
    values.push_back(
        builder
            .constant(DenseElementsAttr::getFromRawBuffer(
                RankedTensorType::get(0, elementTypeOf(result)), {}))
            .reshape(extentsOf(result)));
  return values;
}

/// Builds a simpler form of the op before it, if there is one.
static FailureOr<SmallVector<Value>> simplify(Operation *op) {
  SmallVector<Value> values =
      llvm::map_to_vector(foldIntegers(op), [&](TypedAttr value) {
        return GraphBuilder(op).constant(value).getValue();
      });
  if (values.empty())
    return expandComposite(op);
  return values;
}

static LogicalResult bindBody(Block &body) {
  for (Operation *op = &body.front(); op != &body.back();) {
    if (failed(bindResults(op)))
      return failure();
    Operation *previous = op->getPrevNode();
    FailureOr<SmallVector<Value>> replacements = simplify(op);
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
  return success();
}

/// The caller's buffer cannot change its shape.
static LogicalResult verifyState(func::FuncOp function) {
  for (auto [index, type] :
       llvm::enumerate(function.front().back().getOperandTypes())) {
    auto argument =
        function.getResultAttrOfType<IntegerAttr>(index, stateOfAttrName);
    if (!argument)
      continue;
    Type held = function.getArgument(argument.getInt()).getType();
    if (!llvm::all_of_zip(extentsOf(held), extentsOf(type), areCompatible))
      return function.emitError()
             << "assigns " << type << " to state of type " << held;
  }
  return success();
}

/// Gives extents that were found equal on the way one form, which lets later
/// stages see through them.
static void applyEqualities(Block &body, const SymbolScope &scope) {
  auto simplifyAll = [&](Extents list) {
    for (Extent &extent : list)
      extent = scope.simplify(extent);
    return list;
  };
  DenseMap<Type, Type> simplified;
  auto update = [&](Value value) {
    if (!isSymbolic(value.getType()))
      return;
    Type &type = simplified[value.getType()];
    if (!type)
      type = getTensorType(simplifyAll(extentsOf(value)), elementTypeOf(value));
    value.setType(type);
  };
  llvm::for_each(body.getArguments(), update);
  for (Operation &op : body) {
    llvm::for_each(op.getResults(), update);
    if (auto constant = dyn_cast<ConstantOp>(op);
        constant && isa<ExtentsAttr>(constant.getValue()))
      constant.setValueAttr(
          getIntsAttr(cast<RankedTensorType>(constant.getType()),
                      simplifyAll(getKnownInts(constant))));
  }
}

namespace {

struct BindShapes final : impl::BindShapesPassBase<BindShapes> {
  using Base::Base;

  LogicalResult bind(func::FuncOp function) {
    for (auto [argument, text] : llvm::zip(function.getArguments(), shapes))
      if (failed(bindArgument(argument, text)))
        return failure();
    for (BlockArgument argument : function.getArguments())
      if (!isBound(argument.getType()))
        return function.emitError()
               << "needs a shape for argument " << argument.getArgNumber();

    Block &body = function.front();
    if (failed(bindBody(body)) || failed(verifyState(function)))
      return failure();
    if (SymbolScope *scope = SymbolScope::getCurrent())
      applyEqualities(body, *scope);
    function.setType(FunctionType::get(&getContext(), body.getArgumentTypes(),
                                       body.back().getOperandTypes()));
    return success();
  }

  void runOnOperation() override {
    if (failed(bind(getOperation())))
      signalPassFailure();
  }
};

} // namespace

} // namespace mps
