// A kernel is emitted twice: into plain loops, to see which indices it uses,
// and then into the loops that were planned from those.

#include "dialect/IR/ShapeRules.h"
#include "lowering/Codegen/EpilogueLoops.h"
#include "lowering/Codegen/LoopPlan.h"
#include "lowering/Conversion/Scalar.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_BUILDLOOPSPASS
#include "lowering/Sched/Passes.h.inc"
#include <numeric>

namespace {

/// The tasks of a kernel with formulas. This times its trips fits an index.
static constexpr int64_t openTaskCount = 1 << 14;

/// One version of a kernel's body on buffers.
class LoopNest {
public:
  /// `extents` are those of the loop variables, which together run over the
  /// kernel's elements in row-major order.
  LoopNest(func::FuncOp kernel, const Extents &extents, const LoopPlan &plan)
      : root(kernel.front().getTerminator()->getOperand(0)),
        block(std::make_unique<Block>()), emitter(kernel, block.get(), space) {
    for (BlockArgument input : kernel.getArguments())
      emitter.addInput(input);
    output = emitter.addBuffer(root);

    IndexExpr position = linearize(space.addLoops(extents), extents);
    ArrayRef<PlannedLoop> loops = plan.loops;
    if (plan.parallelDepth > 0 && plan.isOpen)
      openSharedLoops(loops.take_front(plan.parallelDepth));
    else if (plan.parallelDepth > 0)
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
  Scalar getExtent(const Extent &extent) {
    return wrap(emitter.emitExtent(extent));
  }
  Scalar wrap(Value index) { return {emitter.getBuilder(), index}; }

  void bind(const PlannedLoop &loop, Value counter) {
    if (loop.tileSize != 0) {
      tiles = &loop;
      Scalar start = wrap(counter) * getExtent(loop.tileSize);
      tileStart = loop.extent.isConstant()
                      ? start.apply<arith::MinUIOp>(
                            getExtent(loop.extent - loop.tileSize))
                      : start;
      return;
    }
    if (tiles && loop.variable == tiles->variable)
      counter = wrap(tileStart) + wrap(counter);
    emitter.bind(loop.variable, counter);
    for (unsigned i = 1; i <= loop.mergedCount; ++i)
      emitter.bind(loop.variable - i, nullptr);
  }

  /// Binds loops that one counter runs through.
  void bindAll(ArrayRef<PlannedLoop> loops, Value counter) {
    for (const PlannedLoop &loop : llvm::reverse(loops.drop_front())) {
      Value count = emitter.emitDivisor(loop.tripCount);
      bind(loop, wrap(counter).apply<arith::RemUIOp>(count));
      counter = wrap(counter).apply<arith::DivUIOp>(count);
    }
    bind(loops.front(), counter);
  }

  static Extent countTrips(ArrayRef<PlannedLoop> loops) {
    Extent count = 1;
    for (const PlannedLoop &loop : loops)
      count *= loop.tripCount;
    return count;
  }

  void openParallelLoop(ArrayRef<PlannedLoop> loops) {
    taskCount = countTrips(loops).getConstantPart();
    auto parallel = scf::ParallelOp::create(
        emitter.getBuilder(), emitter.emitExtent(0),
        emitter.emitExtent(taskCount), emitter.emitExtent(1));
    emitter.enter(parallel.getBody(), taskCount);
    bindAll(loops, parallel.getInductionVars().front());
  }

  Value openRange(Value begin, Value end, const Extent &tripCount) {
    auto loop = scf::ForOp::create(emitter.getBuilder(), begin, end,
                                   emitter.emitExtent(1));
    emitter.enter(loop.getBody(), tripCount);
    return loop.getInductionVar();
  }

  /// Each task stands for a fixed share of the trips, however many those are.
  /// The last loop stays a loop, which saves its trips a division.
  void openSharedLoops(ArrayRef<PlannedLoop> loops) {
    taskCount = openTaskCount;
    auto tasks = sched::TasksOp::create(emitter.getBuilder());
    auto toTrip = [&](Value task) {
      return (wrap(task) * getExtent(countTrips(loops)))
          .apply<arith::DivUIOp>(getExtent(taskCount));
    };
    Scalar begin = toTrip(tasks.getBegin()), end = toTrip(tasks.getEnd());
    const Extent &length = loops.back().tripCount;
    if (loops.size() > 1) {
      Scalar divisor = wrap(emitter.emitDivisor(length));
      Value row = openRange(begin.apply<arith::DivUIOp>(divisor),
                            (end + divisor - 1).apply<arith::DivUIOp>(divisor),
                            countTrips(loops.drop_back()));
      bindAll(loops.drop_back(), row);
      Scalar first = wrap(row) * divisor;
      begin = (begin - first).apply<arith::MaxSIOp>(getExtent(0));
      end = (end - first).apply<arith::MinSIOp>(divisor);
    }
    bind(loops.back(), openRange(begin, end, length));
  }

  void openLoop(const PlannedLoop &loop, bool vectorize) {
    Value cutEnd;
    int64_t multiple = getContent(loop.tripCount);
    if (tiles && loop.variable == tiles->variable &&
        !tiles->extent.isConstant()) {
      cutEnd = (getExtent(tiles->extent) - wrap(tileStart))
                   .apply<arith::MinUIOp>(getExtent(tiles->tileSize));
      multiple = std::gcd(multiple, getContent(tiles->extent));
    }
    scf::ForOp op = emitter.openLoop(loop.tripCount);
    if (cutEnd)
      op.setUpperBound(cutEnd);
    if (vectorize)
      markForLanes(op, multiple);
    bind(loop, op.getInductionVar());
  }

  void emitStore(const IndexExpr &position) {
    auto scatter = root.getDefiningOp<sched::ScatterOp>();
    Value source = scatter ? scatter.getUpdates() : root;
    Indices indices = space.delinearize(position, extentsOf(source));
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
    Extents rows = extentsOf(scan);
    Extent extent = std::exchange(rows[scan.getAxis()], 1);
    Value initial =
        arith::ConstantOp::create(emitter.getBuilder(), scan.getInitial());
    scf::ForOp loop = emitter.openLoop(extent, initial);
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
    Value offset = emitter.emitIndex(linearize(indices, extentsOf(scan)),
                                     /*isAddress=*/true);
    memref::StoreOp::create(emitter.getBuilder(), yielded[0], output, offset);
    scf::YieldOp::create(emitter.getBuilder(), yielded[1]);
  }

  Value root, output;
  std::unique_ptr<Block> block;
  IndexSpace space;

  ElementEmitter emitter;
  /// The loop that steps from tile to tile, once it is open.
  const PlannedLoop *tiles = nullptr;
  Value tileStart;
  int64_t taskCount = 1;
};

} // namespace

static Extents getLoopExtents(func::FuncOp kernel) {
  Value root = kernel.front().getTerminator()->getOperand(0);
  if (auto scatter = root.getDefiningOp<sched::ScatterOp>())
    root = scatter.getUpdates();
  Extents extents = extentsOf(root);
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
  Extents extents = getLoopExtents(kernel);
  std::optional<LoopNest> trial;
  do
    trial.emplace(kernel, extents, getPlainLoops(extents));
  while (trial->getSpace().splitOneLoop(extents));

  LoopNest nest(kernel, extents,
                isOrdered(kernel)
                    ? getPlainLoops(extents)
                    : planLoops(extents, trial->getSpace(), trial->getTrace(),
                                kernel->hasAttr(sched::symbolicAttrName)));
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
