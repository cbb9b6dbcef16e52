// A kernel is emitted twice: into plain loops, to see which indices it uses,
// and then into the loops that were planned from those.

#include "dialect/IR/ShapeRules.h"
#include "lowering/Codegen/EpilogueLoops.h"
#include "lowering/Codegen/LoopPlan.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_BUILDLOOPSPASS
#include "lowering/Sched/Passes.h.inc"

namespace {

/// One version of a kernel's body on buffers.
class LoopNest {
public:
  /// `extents` are those of the loop variables, which together run over the
  /// kernel's elements in row-major order.
  LoopNest(func::FuncOp kernel, ArrayRef<int64_t> extents, const LoopPlan &plan)
      : root(kernel.front().getTerminator()->getOperand(0)),
        block(std::make_unique<Block>()),
        emitter(block.get(), kernel.getLoc(), space, buffers) {
    for (Value input : kernel.getArguments())
      buffers.map(input, addBuffer(input));
    output = addBuffer(root);

    IndexExpr position = linearize(space.addLoops(extents), extents);
    ArrayRef<PlannedLoop> loops = plan.loops;
    if (plan.parallelDepth > 0)
      openParallelLoop(loops.take_front(plan.parallelDepth));
    for (const PlannedLoop &loop : loops.drop_front(plan.parallelDepth))
      openLoop(loop, plan.vectorizeInnermost && &loop == &loops.back());
    if (auto scan = root.getDefiningOp<sched::ScanOp>())
      emitScan(scan, position);
    else
      emitStore(position);

    OpBuilder end(kernel.getContext());
    end.setInsertionPointToEnd(block.get());
    func::ReturnOp::create(end, kernel.getLoc());
  }

  const IndexSpace &getSpace() const { return space; }
  const EmissionTrace &getTrace() const { return emitter.getTrace(); }
  int64_t getTaskCount() const { return taskCount; }
  Block *takeBlock() { return block.release(); }

private:
  Value addBuffer(Value tensor) {
    return block->addArgument(
        MemRefType::get(elementCountOf(tensor), elementTypeOf(tensor)),
        tensor.getLoc());
  }

  Value getConstant(int64_t value) {
    return arith::ConstantIndexOp::create(emitter.getBuilder(), value);
  }

  void bind(const PlannedLoop &loop, Value counter) {
    ImplicitLocOpBuilder &builder = emitter.getBuilder();
    if (loop.tileSize != 0) {
      tileStart = arith::MinUIOp::create(
          builder,
          arith::MulIOp::create(builder, counter, getConstant(loop.tileSize)),
          getConstant(loop.extent - loop.tileSize));
      tiledVariable = loop.variable;
      return;
    }
    if (loop.variable == tiledVariable)
      counter = arith::AddIOp::create(builder, tileStart, counter);
    emitter.bind(loop.variable, counter);
    for (unsigned i = 1; i <= loop.mergedCount; ++i)
      emitter.bind(loop.variable - i, nullptr);
  }

  void openParallelLoop(ArrayRef<PlannedLoop> loops) {
    for (const PlannedLoop &loop : loops)
      taskCount *= loop.tripCount;
    auto parallel =
        scf::ParallelOp::create(emitter.getBuilder(), getConstant(0),
                                getConstant(taskCount), getConstant(1));
    emitter.enter(parallel.getBody(), taskCount);
    ImplicitLocOpBuilder &builder = emitter.getBuilder();
    Value rest = parallel.getInductionVars().front();
    for (const PlannedLoop &loop : llvm::reverse(loops.drop_front())) {
      Value count = getConstant(loop.tripCount);
      bind(loop, arith::RemUIOp::create(builder, rest, count));
      rest = arith::DivUIOp::create(builder, rest, count);
    }
    bind(loops.front(), rest);
  }

  void openLoop(const PlannedLoop &loop, bool vectorize) {
    auto op = scf::ForOp::create(emitter.getBuilder(), getConstant(0),
                                 getConstant(loop.tripCount), getConstant(1));
    if (vectorize)
      op->setAttr(sched::vectorizeAttrName, UnitAttr::get(op.getContext()));
    emitter.enter(op.getBody(), loop.tripCount);
    bind(loop, op.getInductionVar());
  }

  void emitStore(const IndexExpr &position) {
    auto scatter = root.getDefiningOp<sched::ScatterOp>();
    Value source = scatter ? scatter.getUpdates() : root;
    Indices indices = space.delinearize(position, shapeOf(source));
    Value element = emitter.emitElement(source, indices);
    Value offset = scatter ? emitter.emitElement(scatter.getOffsets(), indices)
                           : emitter.emitIndex(position, /*isAddress=*/true);
    if (scatter && scatter.getMask()) {
      Value mask = emitter.emitElement(scatter.getMask(), indices);
      emitter.enter(scf::IfOp::create(emitter.getBuilder(), mask,
                                      /*withElseRegion=*/false)
                        .thenBlock(),
                    std::nullopt);
    }
    if (scatter && !scatter.getCombiner().empty()) {
      Value old = memref::LoadOp::create(emitter.getBuilder(), output, offset);
      element = emitter.emitRegion(scatter.getCombiner(), {old, element})[0];
    }
    memref::StoreOp::create(emitter.getBuilder(), element, output, offset);
  }

  void emitScan(sched::ScanOp scan, const IndexExpr &position) {
    Shape rows(shapeOf(scan));
    int64_t extent = std::exchange(rows[scan.getAxis()], 1);
    Value initial =
        arith::ConstantOp::create(emitter.getBuilder(), scan.getInitial());
    auto loop =
        scf::ForOp::create(emitter.getBuilder(), getConstant(0),
                           getConstant(extent), getConstant(1), initial);
    emitter.enter(loop.getBody(), extent);
    IndexVariable counter =
        space.addLoop(extent, space.getInnermostLoop(position));
    emitter.bind(counter, loop.getInductionVar());

    Indices indices = space.delinearize(position, rows);
    IndexExpr step = IndexExpr::of(counter);
    indices[scan.getAxis()] =
        scan.getReverse() ? IndexExpr(extent - 1) - step : step;
    SmallVector<Value> yielded = emitter.emitRegion(
        scan.getBody(), {emitter.emitElement(scan.getInput(), indices),
                         loop.getRegionIterArg(0)});
    Value offset = emitter.emitIndex(linearize(indices, shapeOf(scan)),
                                     /*isAddress=*/true);
    memref::StoreOp::create(emitter.getBuilder(), yielded[0], output, offset);
    scf::YieldOp::create(emitter.getBuilder(), yielded[1]);
  }

  Value root, output;
  std::unique_ptr<Block> block;
  IndexSpace space;
  IRMapping buffers;
  ElementEmitter emitter;
  std::optional<IndexVariable> tiledVariable;
  Value tileStart;
  int64_t taskCount = 1;
};

} // namespace

static Shape getLoopExtents(func::FuncOp kernel) {
  Value root = kernel.front().getTerminator()->getOperand(0);
  if (auto scatter = root.getDefiningOp<sched::ScatterOp>())
    root = scatter.getUpdates();
  Shape extents(shapeOf(root));
  if (auto scan = root.getDefiningOp<sched::ScanOp>())
    extents[scan.getAxis()] = 1;
  llvm::erase(extents, 1);
  return extents;
}

/// True if the kernel's writes may collide, and so must keep their order.
static bool isOrdered(func::FuncOp kernel) {
  auto scatter = kernel.front()
                     .getTerminator()
                     ->getOperand(0)
                     .getDefiningOp<sched::ScatterOp>();
  return scatter && !scatter.getCombiner().empty();
}

static void buildLoops(func::FuncOp kernel) {
  Shape extents = getLoopExtents(kernel);
  std::optional<LoopNest> trial;
  do
    trial.emplace(kernel, extents, getPlainLoops(extents));
  while (trial->getSpace().splitOneLoop(extents));

  LoopNest nest(kernel, extents,
                isOrdered(kernel)
                    ? getPlainLoops(extents)
                    : planLoops(extents, trial->getSpace(), trial->getTrace()));
  kernel.front().erase();
  kernel.getBody().push_back(nest.takeBlock());
  Builder builder(kernel);
  kernel.setType(
      builder.getFunctionType(kernel.front().getArgumentTypes(), {}));
  if (nest.getTaskCount() > 1)
    kernel->setAttr(sched::tasksAttrName,
                    builder.getIndexAttr(nest.getTaskCount()));
}

namespace {

struct BuildLoops final : impl::BuildLoopsPassBase<BuildLoops> {
  void runOnOperation() override {
    if (getOperation()->hasAttr(sched::epilogueAttrName))
      buildEpilogueLoops(getOperation());
    else if (getOperation()->hasAttr(sched::kernelAttrName))
      buildLoops(getOperation());
  }
};

} // namespace

} // namespace mps
