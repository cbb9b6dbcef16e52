#include "dialect/Formats/Specialized/Generalize.h"

#include "dialect/Formats/Specialized/FusedOps.h"
#include "dialect/Formats/Specialized/StridedView.h"
#include "dialect/Support/Errors.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace mps {
namespace {

/// These bound what regions that call themselves or each other can expand to.
constexpr unsigned maxDepth = 64;
constexpr uint64_t maxOpCount = uint64_t{1} << 20;

class Generalizer {
public:
  LogicalResult run(Operation *root);

private:
  LogicalResult generalizeBlock(Block &block, unsigned depth);
  LogicalResult generalizeOp(Operation *op, unsigned depth);
  LogicalResult inlineRegion(Operation *op, unsigned depth);
  LogicalResult inlineCall(Operation *call, unsigned depth);
  LogicalResult inlineBlock(Block &block, Operation *op, unsigned depth);
  LogicalResult store(Operation *op, Value memref, Value tensor);
  FailureOr<Value> load(Operation *op);

  llvm::StringMap<Operation *> deviceFunctions;
  /// The tensor that was last stored in each memref. Apple's planner keeps live
  /// views of the arena apart, so their offsets say nothing about values.
  DenseMap<Value, Value> contents;
  uint64_t inlinedOpCount = 0;
};

} // namespace

static bool isNamed(Operation *op, StringRef name) {
  return op && op->getName().getStringRef() == name;
}

static bool isDeviceFunction(Operation *op) {
  return isNamed(op, "mpsx.gpu") || isNamed(op, "mpsx.ane");
}

static Block *getBody(Operation *op) {
  if (op->getNumRegions() != 1 || op->getRegion(0).empty() ||
      op->getRegion(0).front().empty())
    return nullptr;
  return &op->getRegion(0).front();
}

static bool isStatic(Type type) {
  auto shaped = dyn_cast_if_present<ShapedType>(type);
  return shaped && shaped.hasStaticShape() && shaped.getRank() <= maxRank &&
         fitsElementLimit(shaped.getShape());
}

/// The boundary between tensors and memrefs may change shape and element type.
static FailureOr<Value> adapt(Operation *op, Value tensor, Type target) {
  auto from = dyn_cast<RankedTensorType>(tensor.getType());
  auto to = dyn_cast<ShapedType>(target);
  if (!isStatic(from) || !isStatic(to) ||
      from.getNumElements() != to.getNumElements() ||
      !TensorType::isValidElementType(to.getElementType()))
    return emitUnsupported(op)
           << "takes " << tensor.getType() << " for " << target;
  GraphBuilder builder(op);
  return builder.get(tensor)
      .reshape(to.getShape())
      .cast(to.getElementType())
      .getValue();
}

static LogicalResult replace(Operation *op, FailureOr<Value> value) {
  if (failed(value))
    return failure();
  op->getResult(0).replaceAllUsesWith(*value);
  op->erase();
  return success();
}

LogicalResult Generalizer::store(Operation *op, Value memref, Value tensor) {
  if (isNamed(memref.getDefiningOp(), "mps_spi.strided_array_view"))
    return emitUnsupported(op) << "writes through a strided view";
  FailureOr<Value> adapted = adapt(op, tensor, memref.getType());
  if (succeeded(adapted))
    contents[memref] = *adapted;
  return adapted;
}

FailureOr<Value> Generalizer::load(Operation *op) {
  Value memref = op->getOperand(0);
  Operation *view = memref.getDefiningOp();
  bool isView =
      isNamed(view, "mps_spi.strided_array_view") && view->getNumOperands() > 0;
  FailureOr<Value> tensor =
      contents.lookup(isView ? view->getOperand(0) : memref);
  if (!*tensor)
    return emitUnsupported(op) << "reads a memref that no tensor was stored in";
  GraphBuilder builder(op);
  if (isView)
    tensor = readStridedView(builder, view, *tensor);
  if (failed(tensor))
    return failure();
  return adapt(op, *tensor, op->getResult(0).getType());
}

/// Reduces `block`, one of `op`'s own, and puts it in the place of `op`.
LogicalResult Generalizer::inlineBlock(Block &block, Operation *op,
                                       unsigned depth) {
  StringRef ending = block.back().getName().getStringRef();
  if (!llvm::is_contained(
          {"mpsx.region_return", "mpsx.stitched_return", "mpsx.use_memref"},
          ending))
    return op->emitOpError() << "runs a region that ends in " << ending;
  if (failed(generalizeBlock(block, depth + 1)))
    return failure();
  Operation *end = &block.back();
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         block.getOperations(), block.begin(),
                                         end->getIterator());
  if (isNamed(op, "mpsx.memref_backed")) {
    if (end->getNumOperands() != op->getNumOperands() ||
        op->getNumResults() != 0)
      return op->emitOpError("needs one tensor for each memref");
    for (auto [memref, tensor] :
         llvm::zip(op->getOperands(), end->getOperands()))
      if (failed(store(op, memref, tensor)))
        return failure();
  } else if (llvm::equal(end->getOperandTypes(), op->getResultTypes())) {
    op->replaceAllUsesWith(end->getOperands());
  } else {
    return op->emitOpError("has other results than its region gives");
  }
  op->erase();
  return success();
}

LogicalResult Generalizer::inlineRegion(Operation *op, unsigned depth) {
  Block *body = getBody(op);
  if (!body || body->getNumArguments() != 0)
    return op->emitOpError("needs one region without arguments");
  return inlineBlock(*body, op, depth);
}

LogicalResult Generalizer::inlineCall(Operation *call, unsigned depth) {
  auto name = call->getAttrOfType<FlatSymbolRefAttr>("callee");
  Operation *callee = name ? deviceFunctions.lookup(name.getValue()) : nullptr;
  if (!callee)
    return call->emitOpError("calls no region of this module");
  Block *body = getBody(callee);
  if (!body || !llvm::equal(body->getArgumentTypes(), call->getOperandTypes()))
    return call->emitOpError() << "does not fit the body of " << name;
  body->walk([&](Operation *) { ++inlinedOpCount; });
  if (inlinedOpCount > maxOpCount)
    return call->emitOpError()
           << "expands to more than " << maxOpCount << " ops";

  // As the only region of a stand-in, the copy belongs to the module even if
  // reducing it fails halfway.
  OperationState state(call->getLoc(), call->getName());
  state.addTypes(call->getResultTypes());
  IRMapping arguments;
  arguments.map(body->getArguments(), call->getOperands());
  callee->getRegion(0).cloneInto(state.addRegion(), arguments);
  Operation *standIn = OpBuilder(call).create(state);
  call->replaceAllUsesWith(standIn);
  call->erase();
  return inlineRegion(standIn, depth);
}

LogicalResult Generalizer::generalizeOp(Operation *op, unsigned depth) {
  StringRef name = op->getName().getStringRef();
  if (name == "placement.region_call")
    return inlineCall(op, depth);
  if (name == "mpsx.stitched" || name == "mpsx.memref_backed")
    return inlineRegion(op, depth);
  if (name == "mps_spi.rms_norm")
    return replace(op, expandRmsNorm(op));
  if (name == "mps_spi.sdpa")
    return replace(op, expandAttention(op));
  if (name.starts_with("placement.")) {
    if (op->getNumOperands() != 1 || op->getNumResults() != 1)
      return op->emitOpError("needs one operand and one result");
    if (name == "placement.memref_to_tensor")
      return replace(op, load(op));
    return store(op, op->getResult(0), op->getOperand(0));
  }
  for (Region &region : op->getRegions()) {
    // Which store reaches a reader across control flow is not known statically.
    DenseMap<Value, Value> before = contents;
    for (Block &block : region)
      if (failed(generalizeBlock(block, depth + 1)))
        return failure();
    for (auto [memref, tensor] : contents)
      if (before.lookup(memref) != tensor &&
          !region.isAncestor(memref.getParentRegion()))
        return emitUnsupported(op) << "stores in a memref from outside it";
    contents = std::move(before);
  }
  return success();
}

LogicalResult Generalizer::generalizeBlock(Block &block, unsigned depth) {
  if (depth > maxDepth)
    return block.getParentOp()->emitOpError()
           << "nests regions and their calls deeper than " << maxDepth;
  for (Operation &op : llvm::make_early_inc_range(block))
    if (!isDeviceFunction(&op) && failed(generalizeOp(&op, depth)))
      return failure();
  return success();
}

static bool isSpecializedOp(Operation *op) {
  return llvm::is_contained({"memref", "mps_spi", "mpsx", "placement"},
                            op->getName().getDialectNamespace());
}

/// Erases the ops about memory, which nothing should need any more.
static LogicalResult eraseLeftovers(Operation *root) {
  WalkResult result = root->walk<WalkOrder::PostOrder, ReverseIterator>(
      [](Operation *op) -> WalkResult {
        if (isSpecializedOp(op) && !op->use_empty())
          return emitUnsupported(op) << "gives a value that is used other than "
                                        "through placement.memref_to_tensor";
        if (isSpecializedOp(op) ||
            (isNamed(op, "arith.constant") && op->use_empty()))
          op->erase();
        return WalkResult::advance();
      });
  return failure(result.wasInterrupted());
}

LogicalResult Generalizer::run(Operation *root) {
  bool isSpecialized = false;
  WalkResult found = root->walk([&](Operation *op) -> WalkResult {
    isSpecialized |= isSpecializedOp(op);
    if (isNamed(op, "mpsx.ane") && (!getBody(op) || op->getAttr("is_external")))
      return emitUnsupported(op)
             << "is a Neural Engine region with no body: its code is not in "
                "the graph, so only the model's portable graph can run";
    if (!isDeviceFunction(op))
      return WalkResult::advance();
    auto name = op->getAttrOfType<StringAttr>("sym_name");
    if (op->getParentOp() != root || op->getNumResults() != 0 || !name ||
        !deviceFunctions.try_emplace(name, op).second)
      return op->emitOpError(
          "must be in the top module, with a name of its own and no results");
    return WalkResult::advance();
  });
  if (found.wasInterrupted())
    return failure();
  if (!isSpecialized)
    return success();
  if (failed(generalizeOp(root, 0)))
    return failure();
  for (Operation *function : llvm::make_second_range(deviceFunctions))
    function->erase();
  return eraseLeftovers(root);
}

LogicalResult generalizeGraph(Operation *root) {
  return Generalizer().run(root);
}

} // namespace mps
