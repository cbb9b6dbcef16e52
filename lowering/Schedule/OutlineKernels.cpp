#include "dialect/IR/ShapeRules.h"
#include "lowering/Conversion/TensorBuilder.h"
#include "lowering/Sched/KernelSymbols.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "lowering/Schedule/Access.h"
#include "lowering/Schedule/FusionPlan.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

#include <unordered_map>

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_OUTLINEKERNELSPASS
#include "lowering/Sched/Passes.h.inc"

namespace {

/// The module's kernels, each distinct.
class KernelTable {
public:
  explicit KernelTable(ModuleOp module) : module(module) {}

  /// Takes a detached function, and returns the name of it or of its equal.
  StringRef intern(func::FuncOp kernel) {
    llvm::hash_code hash = hash_value(Type(kernel.getFunctionType()));
    kernel.getBody().walk([&](Operation *op) {
      hash = llvm::hash_combine(hash,
                                OperationEquivalence::computeHash(
                                    op, OperationEquivalence::ignoreHashValue,
                                    OperationEquivalence::ignoreHashValue,
                                    OperationEquivalence::IgnoreLocations));
    });
    auto [first, last] = kernels.equal_range(hash);
    for (auto &[_, known] : llvm::make_range(first, last)) {
      if (OperationEquivalence::isRegionEquivalentTo(
              &known.getBody(), &kernel.getBody(),
              OperationEquivalence::IgnoreLocations)) {
        kernel.erase();
        return known.getName();
      }
    }
    kernel.setName(("kernel_" + Twine(kernels.size())).str());
    kernel.setPrivate();
    kernel->setAttr(sched::kernelAttrName, UnitAttr::get(kernel.getContext()));
    kernels.emplace(hash, kernel);
    module.push_back(kernel);
    return kernel.getName();
  }

private:
  ModuleOp module;
  std::unordered_multimap<size_t, func::FuncOp> kernels;
};

/// Writes the schedule of a function beside its old body, then swaps them.
class Outliner {
public:
  Outliner(func::FuncOp function, KernelTable &table)
      : function(function), table(table), builder(function.getContext()),
        materialized(findMaterializedTensors(function.front())) {}

  void run();

private:
  /// A kernel under construction.
  struct Draft {
    func::FuncOp kernel;
    IRMapping clones;
    SmallVector<Value> inputs;
  };

  Value findBuffer(Value value);
  void fuse(Value value, Draft &draft);
  Operation *cloneAtOffset(tensor::ExtractSliceOp slice, Draft &draft);
  Operation *cloneInto(Operation *op, Draft &draft);
  void passSymbols(Draft &draft);
  void outline(OpResult root);

  func::FuncOp function;
  KernelTable &table;
  OpBuilder builder;
  DenseSet<Value> materialized;
  /// The schedule's value for each old one that lies in memory.
  IRMapping buffers;
  DenseMap<Attribute, Value> symbolLists;
};

} // namespace

/// The schedule's value for `value`, or null if it lies nowhere in memory.
Value Outliner::findBuffer(Value value) {
  if (Value buffer = buffers.lookupOrNull(value))
    return buffer;
  std::optional<Alias> alias =
      findAlias(value, [&](Value base) { return buffers.contains(base); });
  if (!alias)
    return nullptr;
  Value view =
      sched::ViewOp::create(builder, value.getLoc(), value.getType(),
                            buffers.lookup(alias->base), alias->offset);
  buffers.map(value, view);
  return view;
}

/// Makes `value` available in the kernel.
void Outliner::fuse(Value value, Draft &draft) {
  if (draft.clones.contains(value))
    return;
  Value buffer =
      isa_and_present<tensor::EmptyOp, sched::ExtentOp>(value.getDefiningOp())
          ? nullptr
          : findBuffer(value);
  if (!buffer) {
    cloneInto(value.getDefiningOp(), draft);
    return;
  }
  draft.inputs.push_back(buffer);
  draft.clones.map(
      value, draft.kernel.front().addArgument(value.getType(), value.getLoc()));
}

/// Has the caller find the first element of one of a tensor's many slices, so
/// that kernels which differ only in their slice come out equal. Null for any
/// other slice.
Operation *Outliner::cloneAtOffset(tensor::ExtractSliceOp slice, Draft &draft) {
  constexpr unsigned minSliceCount = 8;
  Value source = slice.getSource();
  if (!source.hasNUsesOrMore(minSliceCount) || sched::hasFormulas(slice) ||
      sizeOf(slice) == 0 ||
      llvm::any_of(slice.getStaticStrides(), [](int64_t s) { return s < 0; }) ||
      !findBuffer(source))
    return nullptr;
  IndexSpace space;
  Indices loops = space.addLoops(extentsOf(slice));
  IndexExpr offset =
      linearize(getSourceIndices(slice, loops, space), extentsOf(source));
  AffineExpr position = builder.getAffineConstantExpr(0);
  Extent span = 1;
  for (auto [dim, loop] : llvm::enumerate(loops))
    for (IndexVariable variable : llvm::make_first_range(loop.terms)) {
      int64_t stride = offset.getCoefficient(variable).getConstantPart();
      position = position + builder.getAffineDimExpr(dim) * stride;
      span += (space.getExtent(variable) - 1) * stride;
    }

  Location loc = slice.getLoc();
  Type run = getTensorType({span}, elementTypeOf(slice));
  draft.inputs.push_back(sched::ViewOp::create(
      builder, loc, run, findBuffer(source), offset.constant));
  Value argument = draft.kernel.front().addArgument(run, loc);
  OpBuilder inner = OpBuilder::atBlockEnd(&draft.kernel.front());
  Value empty =
      tensor::EmptyOp::create(inner, loc, slice.getType(), ValueRange());
  auto view = linalg::GenericOp::create(
      inner, loc, empty.getType(), argument, empty,
      ArrayRef{AffineMap::get(loops.size(), 0, position),
               inner.getMultiDimIdentityMap(loops.size())},
      SmallVector(loops.size(), utils::IteratorType::parallel),
      [](OpBuilder &body, Location loc, ValueRange elements) {
        linalg::YieldOp::create(body, loc, elements[0]);
      });
  draft.clones.map(slice.getResult(), view.getResult(0));
  return view;
}

Operation *Outliner::cloneInto(Operation *op, Draft &draft) {
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op))
    if (Operation *view = cloneAtOffset(slice, draft))
      return view;
  SetVector<Value> sources(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), sources);
  for (Value source : sources)
    fuse(source, draft);
  return OpBuilder::atBlockEnd(&draft.kernel.front()).clone(*op, draft.clones);
}

void Outliner::passSymbols(Draft &draft) {
  Location loc = function.getLoc();
  SmallVector<int64_t> used = sched::findSymbols(draft.kernel);
  auto type = RankedTensorType::get(std::ssize(used), builder.getIndexType());
  DenseIntElementsAttr list = builder.getI64TensorAttr(used);
  Value &symbols = symbolLists[list];
  if (!symbols)
    symbols = sched::SymbolsOp::create(builder, loc, type, list);
  draft.inputs.push_back(symbols);
  draft.kernel.front().addArgument(type, loc);
  draft.kernel->setAttr(sched::symbolicAttrName,
                        builder.getDenseI64ArrayAttr(used));
}

void Outliner::outline(OpResult root) {
  Location loc = root.getLoc();
  Draft draft{func::FuncOp::create(loc, "", builder.getFunctionType({}, {}))};
  Block *body = draft.kernel.addEntryBlock();

  // What a scatter starts from, and where, is the caller's business. That
  // keeps the pieces of a concatenation to one kernel.
  Value destination;
  Extent base;
  auto scatter = dyn_cast<sched::ScatterOp>(root.getOwner());
  Operation *op = root.getOwner();
  if (scatter) {
    if (!scatter.getDestination().getDefiningOp<tensor::EmptyOp>())
      destination = findBuffer(scatter.getDestination());
    base = scatter.getBase();
    scatter.getDestinationMutable().assign(
        TensorBuilder(loc, scatter)
            .empty(extentsOf(root), elementTypeOf(root)));
    scatter.setBase(0);
  }

  Value result = cloneInto(op, draft)->getResult(root.getResultNumber());
  OpBuilder end = OpBuilder::atBlockEnd(body);
  func::ReturnOp::create(end, loc, result);
  if (holdsFormulas(draft.kernel))
    passSymbols(draft);
  draft.kernel.setType(
      builder.getFunctionType(body->getArgumentTypes(), root.getType()));
  buffers.map(root,
              sched::KernelCallOp::create(builder, loc, root.getType(),
                                          table.intern(draft.kernel),
                                          draft.inputs, destination, base));
}

void Outliner::run() {
  Block &oldBody = function.front();
  Block *schedule = builder.createBlock(&function.getBody());
  for (BlockArgument argument : oldBody.getArguments())
    buffers.map(argument,
                schedule->addArgument(argument.getType(), argument.getLoc()));

  auto isNeeded = [&](Value value) { return materialized.contains(value); };
  for (Operation &op : oldBody) {
    if (isFusible(&op) || isa<sched::ScanOp, sched::ScatterOp>(op)) {
      for (OpResult result : op.getResults())
        if (isNeeded(result) && !findBuffer(result))
          outline(result);
    } else if (&op == &oldBody.back() ||
               llvm::any_of(op.getResults(), isNeeded)) {
      for (Value operand : op.getOperands())
        findBuffer(operand);
      builder.clone(op, buffers);
    }
  }
  oldBody.erase();
}

namespace {

struct OutlineKernels final : impl::OutlineKernelsPassBase<OutlineKernels> {
  void runOnOperation() override {
    KernelTable table(getOperation());
    for (func::FuncOp function :
         llvm::to_vector(getOperation().getOps<func::FuncOp>()))
      Outliner(function, table).run();
  }
};

} // namespace

} // namespace mps
