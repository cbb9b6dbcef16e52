// A kernel that alone reads a contraction's sums, each at the place where it
// writes, is called by that contraction on each tile. The sums then never reach
// memory, and the kernel's roundings stay as they are.

#include "dialect/IR/ShapeRules.h"
#include "kernels/Primitive/Output.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "lowering/Schedule/Access.h"

#include <set>

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_FUSEEPILOGUESPASS
#include "lowering/Sched/Passes.h.inc"

namespace {

/// Follows the reads of a kernel whose loops are the rows and columns of sums.
class EpilogueCheck {
public:
  EpilogueCheck(BlockArgument sums, int64_t columns) : sums(sums) {
    Shape matrix = {elementCountOf(sums) / columns, columns};
    Indices loops = space.addLoops(matrix);
    column = *space.getInnermostLoop(loops);
    position = linearize(loops, matrix);
  }

  bool accepts(Value root) {
    return elementCountOf(root) == elementCountOf(sums) &&
           visit(root, space.delinearize(position, shapeOf(root)));
  }

private:
  bool visit(Value tensor, const Indices &indices) {
    if (!visited.emplace(tensor.getAsOpaquePointer(), indices).second)
      return true;
    Operation *op = tensor.getDefiningOp();
    if (!op) {
      IndexExpr offset = linearize(indices, shapeOf(tensor));
      std::optional<int64_t> stride = space.getStride(offset, column);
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

class EpilogueFuser {
public:
  explicit EpilogueFuser(ModuleOp module) : module(module), symbols(module) {}

  void run();

private:
  void fuse(sched::KernelCallOp call);
  sched::PrimitiveCallOp findContraction(Value input) const;
  func::FuncOp getEpilogue(func::FuncOp kernel, int64_t operand,
                           int64_t columns);

  ModuleOp module;
  SymbolTable symbols;
  DenseSet<Value> usesArguments;
  /// Null where the kernel cannot be one.
  DenseMap<std::tuple<Operation *, int64_t, int64_t>, func::FuncOp> epilogues;
};

} // namespace

/// The contraction whose whole result `input` is, if nothing else reads that.
sched::PrimitiveCallOp EpilogueFuser::findContraction(Value input) const {
  int64_t count = elementCountOf(input);
  while (input.hasOneUse() && input.getDefiningOp<sched::ViewOp>())
    input = input.getDefiningOp()->getOperand(0);
  auto call = input.getDefiningOp<sched::PrimitiveCallOp>();
  // One on constants alone belongs to @prepare, wherever its reader runs.
  if (!call || !call.isContraction() || call.getEpilogue() ||
      !input.hasOneUse() || elementCountOf(input) != count ||
      shapeOf(input).back() < epilogueLanes || !usesArguments.contains(input))
    return nullptr;
  return call;
}

func::FuncOp EpilogueFuser::getEpilogue(func::FuncOp kernel, int64_t operand,
                                        int64_t columns) {
  auto [entry, isNew] = epilogues.try_emplace({kernel, operand, columns});
  if (isNew && EpilogueCheck(kernel.getArgument(operand), columns)
                   .accepts(kernel.front().getTerminator()->getOperand(0))) {
    entry->second = kernel.clone();
    entry->second.setName(("epilogue_" + Twine(epilogues.size() - 1)).str());
    entry->second->setAttr(
        sched::epilogueAttrName,
        DenseI64ArrayAttr::get(module.getContext(), {operand, columns}));
    module.push_back(entry->second);
  }
  return entry->second;
}

void EpilogueFuser::fuse(sched::KernelCallOp call) {
  auto kernel = symbols.lookup<func::FuncOp>(call.getKernel());
  // The last input is most likely the latest, which moves the least.
  for (int64_t i : llvm::reverse(llvm::seq(std::ssize(call.getInputs())))) {
    Value sums = call.getInputs()[i];
    sched::PrimitiveCallOp contraction = findContraction(sums);
    if (!contraction)
      continue;
    Value product = contraction.getResult();
    func::FuncOp epilogue = getEpilogue(kernel, i, shapeOf(product).back());
    if (!epilogue)
      continue;

    SmallVector<Value> inputs(call.getInputs());
    inputs.erase(inputs.begin() + i);
    contraction->moveBefore(call);
    contraction.getInputsMutable().append(inputs);
    contraction.setEpilogue(epilogue.getName());
    contraction.setSumsType(product.getType());
    contraction->setLoc(FusedLoc::get(module.getContext(),
                                      {contraction.getLoc(), call.getLoc()}));
    product.setType(call.getType());
    call.replaceAllUsesWith(product);
    call.erase();
    while (sums != product) {
      Operation *view = sums.getDefiningOp();
      sums = view->getOperand(0);
      view->erase();
    }
    return;
  }
}

void EpilogueFuser::run() {
  SmallVector<func::FuncOp> functions(module.getOps<func::FuncOp>());
  DenseSet<StringRef> launched;
  for (func::FuncOp function : functions) {
    if (function->hasAttr(sched::kernelAttrName))
      continue;
    usesArguments.insert_range(function.getArguments());
    for (Operation &op : function.front())
      if (llvm::any_of(op.getOperands(),
                       [&](Value v) { return usesArguments.contains(v); }))
        usesArguments.insert_range(op.getResults());
    for (auto call : llvm::to_vector(function.getOps<sched::KernelCallOp>()))
      fuse(call);
    for (auto call : function.getOps<sched::KernelCallOp>())
      launched.insert(call.getKernel());
  }
  for (func::FuncOp function : functions)
    if (function->hasAttr(sched::kernelAttrName) &&
        !launched.contains(function.getName()))
      function.erase();
}

namespace {

struct FuseEpilogues final : impl::FuseEpiloguesPassBase<FuseEpilogues> {
  void runOnOperation() override { EpilogueFuser(getOperation()).run(); }
};

} // namespace

} // namespace mps
