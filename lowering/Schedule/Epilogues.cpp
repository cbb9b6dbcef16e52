#include "lowering/Schedule/Epilogues.h"

#include "dialect/IR/ShapeRules.h"
#include "kernels/Primitive/Output.h"
#include "lowering/Schedule/Access.h"

#include <set>

using namespace mlir;

namespace mps {

namespace {

/// Follows the reads of a kernel whose loops are the rows and columns of sums.
class EpilogueCheck {
public:
  EpilogueCheck(BlockArgument sums, const Extent &columns) : sums(sums) {
    Extents matrix = {floorDiv(sizeOf(sums), columns), columns};
    Indices loops = space.addLoops(matrix);
    column = *space.getInnermostLoop(loops);
    position = linearize(loops, matrix);
  }

  bool accepts(Value root) {
    return sizeOf(root) == sizeOf(sums) &&
           visit(root, space.delinearize(position, extentsOf(root)));
  }

private:
  bool visit(Value tensor, const Indices &indices) {
    if (!visited.emplace(tensor.getAsOpaquePointer(), indices).second)
      return true;
    Operation *op = tensor.getDefiningOp();
    if (!op) {
      IndexExpr offset = linearize(indices, extentsOf(tensor));
      std::optional<Extent> stride = space.getStride(offset, column);
      return tensor == sums ? offset == position : stride == 0 || stride == 1;
    }
    if (isView(op))
      return visit(op->getOperand(0), getSourceIndices(op, indices, space));
    auto generic = dyn_cast<linalg::GenericOp>(op);
    if (!generic || !generic.isAllParallelLoops() ||
        !getExtractedTensors(op).empty())
      return false;
    Indices dims = getIterationPoint(generic, indices, space).dims;
    return llvm::all_of(generic.getDpsInputOperands(), [&](OpOperand *input) {
      return visit(input->get(),
                   space.apply(generic.getMatchingIndexingMap(input), dims));
    });
  }

  BlockArgument sums;
  IndexSpace space;
  IndexVariable column;
  IndexExpr position;
  std::set<std::pair<void *, Indices>> visited;
};

} // namespace

FlatSymbolRefAttr EpilogueTable::get(sched::KernelCallOp call, int64_t operand,
                                     const Extent &columns) {
  auto kernel = symbols.lookup<func::FuncOp>(call.getKernel());
  Builder builder(module);
  Attribute facts = builder.getArrayAttr(
      {builder.getI64IntegerAttr(operand),
       sched::getExtentAttr(module.getContext(), columns)});
  auto [entry, isNew] = known.try_emplace({kernel, facts});
  if (isNew && EpilogueCheck(kernel.getArgument(operand), columns)
                   .accepts(kernel.front().getTerminator()->getOperand(0))) {
    func::FuncOp epilogue = kernel.clone();
    epilogue.setName((prefix + Twine(known.size() - 1)).str());
    epilogue->setAttr(sched::epilogueAttrName, facts);
    module.push_back(epilogue);
    entry->second = SymbolRefAttr::get(epilogue);
  }
  return entry->second;
}

bool mayFillVector(const Extent &columns) {
  return !isProvablyAtMost(columns, epilogueLanes - 1);
}

Operation *findSoleSource(Value input) {
  Extent count = sizeOf(input);
  while (input.hasOneUse() && input.getDefiningOp<sched::ViewOp>())
    input = input.getDefiningOp()->getOperand(0);
  return input.hasOneUse() && sizeOf(input) == count ? input.getDefiningOp()
                                                     : nullptr;
}

void eraseViews(Value input, Operation *source) {
  for (Operation *view = nullptr; (view = input.getDefiningOp()) != source;) {
    input = view->getOperand(0);
    view->erase();
  }
}

DenseSet<Value> findArgumentDependents(func::FuncOp function) {
  DenseSet<Value> values(llvm::from_range, function.getArguments());
  for (Operation &op : function.front())
    if (sched::hasFormulas(&op) ||
        llvm::any_of(op.getOperands(),
                     [&](Value operand) { return values.contains(operand); }))
      values.insert_range(op.getResults());
  return values;
}

void fuseCalls(ModuleOp module, function_ref<void(func::FuncOp)> fuse) {
  SmallVector<func::FuncOp> functions(module.getOps<func::FuncOp>());
  DenseSet<StringRef> launched;
  for (func::FuncOp function : functions) {
    if (function->hasAttr(sched::kernelAttrName))
      continue;
    fuse(function);
    for (auto call : function.getOps<sched::KernelCallOp>())
      launched.insert(call.getKernel());
  }
  for (func::FuncOp function : functions)
    if (function->hasAttr(sched::kernelAttrName) &&
        !function->hasAttr(sched::epilogueAttrName) &&
        !launched.contains(function.getName()))
      function.erase();
}

} // namespace mps
