#include "lowering/Codegen/ElementEmitter.h"

#include "dialect/IR/ShapeRules.h"
#include "lowering/Codegen/LoopPlan.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mps {

void markForLanes(scf::ForOp loop, int64_t multiple) {
  auto unit = UnitAttr::get(loop.getContext());
  loop->setAttr(sched::vectorizeAttrName, unit);
  if (multiple % maxLaneCount == 0 &&
      !getConstantIntValue(loop.getUpperBound()))
    loop->setAttr(sched::wholeVectorsAttrName, unit);
}

ElementEmitter::ElementEmitter(func::FuncOp kernel, Block *block,
                               IndexSpace &space)
    : builder(kernel.getLoc(), kernel.getContext()), space(space),
      kernel(kernel), formulas(block, kernel.getLoc()),
      current(&scopes.emplace_back(Scope{block})) {}

Value ElementEmitter::addBuffer(Value tensor) {
  // A buffer is passed as a bare pointer, for which its type must be static.
  Extent size = sizeOf(tensor);
  return scopes.front().block->addArgument(
      MemRefType::get(size.isConstant() ? size.getConstantPart()
                                        : maxElementCount,
                      elementTypeOf(tensor)),
      tensor.getLoc());
}

void ElementEmitter::addInput(BlockArgument input) {
  buffers.map(input, addBuffer(input));
  auto symbols =
      kernel->getAttrOfType<DenseI64ArrayAttr>(sched::symbolicAttrName);
  if (symbols && input == kernel.getArguments().back())
    formulas.setSymbols(buffers.lookup(input), symbols);
}

ImplicitLocOpBuilder &ElementEmitter::getBuilder() {
  Block *block = current->block;
  if (current->openChild)
    builder.setInsertionPoint(current->openChild);
  else if (block->mightHaveTerminator())
    builder.setInsertionPoint(&block->back());
  else
    builder.setInsertionPointToEnd(block);
  return builder;
}

void ElementEmitter::enter(Block *block,
                           const std::optional<Extent> &tripCount) {
  Scope &child = scopes.emplace_back(Scope{block, current});
  child.depth = current->depth + 1;
  child.isConditional = !tripCount;
  child.runCount = current->runCount * estimateTrips(tripCount.value_or(1));
  child.reductionLoop = current->reductionLoop;
  child.previousSibling =
      std::exchange(current->openChild, block->getParentOp());
  current = &child;
}

void ElementEmitter::leave() {
  current->parent->openChild = current->previousSibling;
  current = current->parent;
}

scf::ForOp ElementEmitter::openLoop(const Extent &extent, ValueRange initial) {
  Value begin = emitExtent(0), end = emitExtent(extent), step = emitExtent(1);
  auto loop = scf::ForOp::create(getBuilder(), begin, end, step, initial);
  enter(loop.getBody(), extent);
  return loop;
}

Value ElementEmitter::emitExtent(const Extent &extent) {
  if (extent.isConstant())
    return arith::ConstantIndexOp::create(getBuilder(),
                                          extent.getConstantPart());
  return formulas.emit(extent);
}

void ElementEmitter::bind(IndexVariable loop, Value value) {
  bindings[loop] = {current, value};
}

void ElementEmitter::define(Value tensor, const IndexExpr &offset,
                            Value element) {
  current->elements[{tensor.getAsOpaquePointer(), {offset}}] = element;
}

ElementEmitter::Scope *
ElementEmitter::getHomeScope(ArrayRef<IndexExpr> indices) const {
  unsigned depth = 0;
  for (const IndexExpr &index : indices)
    for (IndexVariable variable : llvm::make_first_range(index.terms))
      for (IndexVariable loop : space.getLoops(variable))
        depth = std::max(depth, bindings.at(loop).first->depth);
  Scope *home = current;
  while (home->depth > depth && !home->isConditional)
    home = home->parent;
  return home;
}

Value ElementEmitter::emitVariable(IndexVariable variable) {
  std::optional<IndexSpace::Quotient> quotient = space.getQuotient(variable);
  if (!quotient)
    return bindings.at(variable).second;
  // Nested quotients share their parts, which must not be emitted again.
  for (Scope *scope = current; scope; scope = scope->parent)
    if (auto known = scope->quotients.find(variable);
        known != scope->quotients.end())
      return known->second;
  Value dividend = emitIndex(quotient->dividend);
  return current->quotients[variable] = arith::DivUIOp::create(
             getBuilder(), dividend, emitDivisor(quotient->divisor));
}

Value ElementEmitter::emitIndex(const IndexExpr &expr, bool isAddress) {
  trace.uses.push_back(
      {expr, isAddress, current->runCount, current->reductionLoop});
  Value sum = emitExtent(expr.constant);
  for (const auto &[variable, coefficient] : expr.terms) {
    Value term = emitVariable(variable);
    if (!term)
      continue;
    ImplicitLocOpBuilder &at = getBuilder();
    if (coefficient != 1)
      term = arith::MulIOp::create(at, term, emitExtent(coefficient));
    sum = at.createOrFold<arith::AddIOp>(term, sum);
  }
  return sum;
}

Value ElementEmitter::emitElement(Value tensor, const Indices &indices) {
  // A view costs nothing, so look through it without a stop.
  Operation *producer = tensor.getDefiningOp();
  if (isView(producer))
    return emitElement(producer->getOperand(0),
                       getSourceIndices(producer, indices, space));

  // Only the offset matters to a load, and it may be simpler than the indices.
  std::pair key(tensor.getAsOpaquePointer(), indices);
  if (!producer)
    key.second = {linearize(indices, extentsOf(tensor))};
  for (Scope *scope = current; scope; scope = scope->parent)
    if (auto known = scope->elements.find(key); known != scope->elements.end())
      return known->second;

  llvm::SaveAndRestore hoisted(current, getHomeScope(key.second));
  Value element;
  if (producer) {
    element = computeElement(tensor, indices);
  } else {
    Value offset = emitIndex(key.second.front(), /*isAddress=*/true);
    element =
        memref::LoadOp::create(getBuilder(), buffers.lookup(tensor), offset);
    trace.work += current->runCount;
  }
  current->elements[key] = element;
  return element;
}

Value ElementEmitter::computeElement(Value tensor, const Indices &indices) {
  auto op = tensor.getDefiningOp<linalg::GenericOp>();
  IterationPoint point = getIterationPoint(op, indices, space);
  SmallVector<Value> initial;
  for (OpOperand &output : op.getDpsInitsMutable())
    initial.push_back(output.get().getDefiningOp<tensor::EmptyOp>()
                          ? nullptr
                          : emitElement(output.get(), indices));
  if (!point.reductionLoops.empty())
    trace.reductionDepth = std::min(trace.reductionDepth, current->depth);
  // Where bits matter, the order of a sum may not hang on an axis being absent.
  bool mayUseLanes =
      initial.size() == 1 && !(point.lacksLastLoop && isDeterministic(op));
  return emitReduction(op, point.dims, point.reductionLoops, initial,
                       mayUseLanes)[cast<OpResult>(tensor).getResultNumber()];
}

SmallVector<Value> ElementEmitter::emitReduction(linalg::GenericOp op,
                                                 const Indices &dims,
                                                 ArrayRef<IndexVariable> loops,
                                                 ArrayRef<Value> running,
                                                 bool mayUseLanes) {
  if (loops.empty())
    return emitBody(op, dims, running);

  Extent extent = space.getExtent(loops.front());
  scf::ForOp loop = openLoop(extent, running);
  bind(loops.front(), loop.getInductionVar());
  bool isVectorizable = loops.size() == 1 && mayUseLanes;
  if (isVectorizable)
    markForLanes(loop, getContent(extent));
  current->reductionLoop =
      isVectorizable ? std::optional(loops.front()) : std::nullopt;
  SmallVector<Value> next = emitReduction(
      op, dims, loops.drop_front(),
      llvm::to_vector_of<Value>(loop.getRegionIterArgs()), mayUseLanes);
  scf::YieldOp::create(getBuilder(), next);
  leave();
  return loop.getResults();
}

SmallVector<Value> ElementEmitter::emitBody(linalg::GenericOp op,
                                            const Indices &dims,
                                            ArrayRef<Value> running) {
  Evaluation evaluation{dims, IRMapping(), DenseMap<Value, IndexExpr>()};
  for (OpOperand *input : op.getDpsInputOperands()) {
    BlockArgument argument = op.getMatchingBlockArgument(input);
    if (!argument.use_empty())
      evaluation.values.map(
          argument,
          emitElement(input->get(),
                      space.apply(op.getMatchingIndexingMap(input), dims)));
  }
  evaluation.values.map(op.getRegionOutputArgs(), running);
  return emitBlock(*op.getBody(), evaluation);
}

SmallVector<Value> ElementEmitter::emitRegion(Region &region,
                                              ArrayRef<Value> arguments) {
  Indices noDims;
  Evaluation evaluation{noDims, IRMapping(), DenseMap<Value, IndexExpr>()};
  evaluation.values.map(region.getArguments(), arguments);
  return emitBlock(region.front(), evaluation);
}

SmallVector<Value> ElementEmitter::emitBlock(Block &block,
                                             Evaluation &evaluation) {
  for (Operation &op : block.without_terminator())
    emitOp(&op, evaluation);
  return llvm::map_to_vector(block.back().getOperands(), [&](Value value) {
    return getValue(value, evaluation);
  });
}

Value ElementEmitter::getValue(Value value, Evaluation &evaluation) {
  if (auto index = evaluation.indices.find(value);
      index != evaluation.indices.end())
    return emitIndex(index->second);
  if (Value known = evaluation.values.lookupOrNull(value))
    return known;
  // Only constants and formulas come from outside the body.
  if (auto formula = value.getDefiningOp<sched::ExtentOp>())
    return emitExtent(formula.getValue());
  return getBuilder().clone(*value.getDefiningOp())->getResult(0);
}

IndexExpr ElementEmitter::getIndex(Value value, const Extent &extent,
                                   Evaluation &evaluation) {
  if (auto index = evaluation.indices.find(value);
      index != evaluation.indices.end())
    return index->second;
  if (std::optional<Extent> known = getKnownIndex(value))
    return *known;
  // To the index algebra, a computed index is one more loop variable.
  IndexVariable variable = space.addLoop(extent, std::nullopt);
  bind(variable, getValue(value, evaluation));
  return IndexExpr::of(variable);
}

/// Fills a cloned scf.if or scf.for, whose blocks may read fused tensors.
void ElementEmitter::emitRegions(Operation *op, Operation *clone,
                                 Evaluation &evaluation) {
  for (auto [source, target] :
       llvm::zip(op->getRegions(), clone->getRegions())) {
    if (source.empty())
      continue;
    Block &block = target.emplaceBlock();
    for (BlockArgument argument : source.getArguments())
      evaluation.values.map(
          argument, block.addArgument(argument.getType(), argument.getLoc()));
    enter(&block, std::nullopt);
    SmallVector<Value> yielded = emitBlock(source.front(), evaluation);
    scf::YieldOp::create(getBuilder(), yielded);
    leave();
  }
}

void ElementEmitter::emitOp(Operation *op, Evaluation &evaluation) {
  if (isa<sched::ExtentOp>(op))
    return;
  if (auto index = dyn_cast<linalg::IndexOp>(op)) {
    evaluation.indices[index] = evaluation.dims[index.getDim()];
    return;
  }
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op)) {
    Indices operands;
    for (Value operand : apply.getOperands())
      operands.push_back(getIndex(operand, maxElementCount, evaluation));
    evaluation.indices[apply] = space.apply(apply.getMap(), operands).front();
    return;
  }
  if (auto extract = dyn_cast<tensor::ExtractOp>(op)) {
    Indices indices;
    for (auto [index, extent] :
         llvm::zip(extract.getIndices(), extentsOf(extract.getTensor())))
      indices.push_back(getIndex(index, extent, evaluation));
    evaluation.values.map(extract, emitElement(extract.getTensor(), indices));
    return;
  }

  SmallVector<Value> operands =
      llvm::map_to_vector(op->getOperands(), [&](Value value) {
        return getValue(value, evaluation);
      });
  Operation *clone = getBuilder().cloneWithoutRegions(*op);
  clone->setOperands(operands);
  evaluation.values.map(op->getResults(), clone->getResults());
  trace.work += current->runCount;
  emitRegions(op, clone, evaluation);
}

} // namespace mps
