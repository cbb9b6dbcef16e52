// Walks from the results to the arguments. A tensor is fused into its reader
// unless that would compute its elements more than once.

#include "lowering/Schedule/FusionPlan.h"

#include "dialect/IR/ShapeRules.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Schedule/Access.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <set>

using namespace mlir;

namespace mps {

/// Bounds a kernel's compile time, and the depth of recursion over its ops.
static constexpr unsigned maxFusedOps = 96;

/// A fused reduction pins its rows to one thread each, so a large kernel takes
/// one in only if there are enough rows to share out.
static constexpr double minParallelRows = 16;
static constexpr double maxSerialElements = 32768;

static bool isEmptyOp(Value value) {
  return value.getDefiningOp<tensor::EmptyOp>() != nullptr;
}

static bool isCheap(Operation *op);

/// As a causal mask does, whose memory would be quadratic in the length.
static bool comparesPositions(linalg::GenericOp op) {
  auto isPosition = [](Value input) {
    auto source = input.getDefiningOp<linalg::GenericOp>();
    return source && source.getNumDpsInputs() == 0 && isCheap(source);
  };
  return op.isAllParallelLoops() && op.getBody()->getOperations().size() == 2 &&
         isa<arith::CmpIOp>(op.getBody()->front()) &&
         llvm::all_of(op.getInputs(), isPosition);
}

/// Repeating the op costs less than reading its result back.
static bool isCheap(Operation *op) {
  if (isView(op))
    return true;
  auto generic = cast<linalg::GenericOp>(op);
  if (comparesPositions(generic))
    return true;
  if (!generic.isAllParallelLoops() || generic.getNumDpsInputs() > 1)
    return false;
  return llvm::all_of(
      generic.getBody()->without_terminator(),
      llvm::IsaPred<arith::ConstantOp, arith::ExtFOp, arith::ExtSIOp,
                    arith::ExtUIOp, arith::IndexCastOp, arith::IndexCastUIOp,
                    linalg::IndexOp>);
}

/// One op on a tensor and things much smaller, as in x - mean. A norm reads
/// that twice, from a row that is in the cache.
static bool isCheapTwice(linalg::GenericOp op) {
  auto isWhole = [&](Value input) {
    return sizeOf(input) == sizeOf(op.getResult(0));
  };
  return op.isAllParallelLoops() && op.getBody()->getOperations().size() == 2 &&
         isa<arith::AddFOp, arith::SubFOp, arith::MulFOp>(
             op.getBody()->front()) &&
         llvm::count_if(op.getInputs(), isWhole) == 1;
}

/// As dequantising does: its result takes more memory than its codes.
static bool expandsBytes(linalg::GenericOp op) {
  Value result = op.getResult(0);
  auto isWhole = [&](Value input) { return sizeOf(input) == sizeOf(result); };
  auto whole = llvm::filter_to_vector(op.getInputs(), isWhole);
  return op.isAllParallelLoops() && isa<FloatType>(elementTypeOf(result)) &&
         whole.size() == 1 && elementTypeOf(whole.front()).isInteger() &&
         elementTypeOf(whole.front()).getIntOrFloatBitWidth() <= 8;
}

namespace {

struct Kernel {
  IndexSpace space;
  double elementCount = 0;
  /// It runs once, in @prepare.
  bool isConstant = false;
  unsigned opCount = 0;
};

struct Read {
  size_t kernel;
  /// Absent if they depend on data.
  std::optional<Indices> indices;
  /// If so, the collapses and expansions since the op that chose them. A
  /// reshape is up to two, and may divide.
  unsigned reshapeCount = 0;
  auto operator<=>(const Read &) const = default;
};

class FusionPlanner {
public:
  explicit FusionPlanner(Block &block) {
    classify(block);
    for (Operation &op : llvm::reverse(block))
      visit(&op);
  }

  DenseSet<Value> takeMaterialized() { return std::move(materialized); }

private:
  void classify(Block &block);
  void visit(Operation *op);
  void visitFusible(OpResult result);
  void requireBuffer(Value value);
  Read startKernel(Value result, const Extents &shape);
  bool canFuse(Value value, const std::set<Read> &reads);
  bool runsOncePerElement(Value value, const Read &read);
  void readOperands(Operation *op, const Read &read);

  std::vector<Kernel> kernels;
  DenseMap<Value, std::set<Read>> readsOf;
  DenseSet<Value> materialized;
  DenseSet<Value> usesArguments, usesWeights;
};

} // namespace

void FusionPlanner::classify(Block &block) {
  usesArguments.insert_range(block.getArguments());
  for (Operation &op : block) {
    SmallVector<Value> sources = getExtractedTensors(&op);
    llvm::append_range(sources, op.getOperands());
    if (isa<sched::WeightOp>(op))
      usesWeights.insert(op.getResult(0));
    if (holdsFormulas(&op))
      usesArguments.insert_range(op.getResults());
    for (DenseSet<Value> *set : {&usesArguments, &usesWeights})
      if (llvm::any_of(sources, [&](Value v) { return set->contains(v); }))
        set->insert_range(op.getResults());
  }
}

void FusionPlanner::requireBuffer(Value value) {
  // Computing all of a base for the sake of a slice would waste work.
  std::optional<Alias> alias = findAlias(value, [&](Value base) {
    Operation *producer = base.getDefiningOp();
    return !isView(producer) &&
           (!isFusible(producer) || sizeOf(base) == sizeOf(value));
  });
  materialized.insert(alias ? alias->base : value);
}

Read FusionPlanner::startKernel(Value result, const Extents &shape) {
  Kernel &kernel = kernels.emplace_back();
  kernel.elementCount = estimateTrips(shape.getProduct());
  kernel.isConstant = !usesArguments.contains(result);
  return {kernels.size() - 1, kernel.space.addLoops(shape)};
}

bool FusionPlanner::canFuse(Value value, const std::set<Read> &reads) {
  Operation *op = value.getDefiningOp();
  auto isFull = [&](const Read &read) {
    return kernels[read.kernel].opCount >= maxFusedOps;
  };
  auto dividesTooOften = [&](const Read &read) {
    return (read.indices
                ? kernels[read.kernel].space.getDivisionDepth(*read.indices)
                : read.reshapeCount / 2) >= maxDivisionDepth;
  };
  if (isReshape(op) && llvm::any_of(reads, dividesTooOften))
    return false;
  if (isCheap(op))
    return llvm::all_of(op->getOperands(), isEmptyOp) ||
           llvm::none_of(reads, isFull);

  // A compressed table stays so if each reader picks only a part of it.
  if (!usesArguments.contains(value) &&
      expandsBytes(cast<linalg::GenericOp>(op)) &&
      llvm::all_of(reads, [&](const Read &read) {
        return !read.indices && !isFull(read) &&
               kernels[read.kernel].elementCount < estimateTrips(sizeOf(value));
      }))
    return true;

  if (reads.size() > 1 &&
      (reads.size() > 2 || reads.begin()->kernel != reads.rbegin()->kernel ||
       !isCheapTwice(cast<linalg::GenericOp>(op))))
    return false;
  return llvm::all_of(reads, [&](const Read &read) {
    return read.indices && !isFull(read) && runsOncePerElement(value, read);
  });
}

bool FusionPlanner::runsOncePerElement(Value value, const Read &read) {
  const Kernel &kernel = kernels[read.kernel];
  if (!kernel.isConstant && usesWeights.contains(value) &&
      !usesArguments.contains(value))
    return false;

  // The op is hoisted out of the loops that its indices do not use.
  double runCount =
      kernel.space.getRunCount(kernel.space.getInnermostLoop(*read.indices));
  if (runCount > estimateTrips(sizeOf(value)))
    return false;
  auto op = value.getDefiningOp<linalg::GenericOp>();
  if (op.isAllParallelLoops())
    return true;
  // Inside a reduction to a few numbers, one thread would take all its rows.
  if (kernel.elementCount < minParallelRows && runCount > kernel.elementCount &&
      estimateTrips(sizeOf(op->getOperand(0))) > maxSerialElements)
    return false;
  return runCount >= std::min(minParallelRows, kernel.elementCount) ||
         kernel.elementCount <= maxSerialElements;
}

void FusionPlanner::readOperands(Operation *op, const Read &read) {
  Kernel &kernel = kernels[read.kernel];
  ++kernel.opCount;
  for (Value tensor : getExtractedTensors(op))
    readsOf[tensor].insert({read.kernel, std::nullopt});

  if (!read.indices) {
    for (Value operand : op->getOperands())
      readsOf[operand].insert(
          {read.kernel, std::nullopt, read.reshapeCount + isReshape(op)});
  } else if (isView(op)) {
    readsOf[op->getOperand(0)].insert(
        {read.kernel, getSourceIndices(op, *read.indices, kernel.space)});
  } else {
    auto generic = cast<linalg::GenericOp>(op);
    Indices dims = getIterationPoint(generic, *read.indices, kernel.space).dims;
    for (auto [operand, map] :
         llvm::zip(op->getOperands(), generic.getIndexingMapsArray()))
      if (!isEmptyOp(operand))
        readsOf[operand].insert({read.kernel, kernel.space.apply(map, dims)});
  }
}

void FusionPlanner::visitFusible(OpResult result) {
  std::set<Read> reads = std::move(readsOf[result]);
  if (!reads.empty() && !canFuse(result, reads))
    materialized.insert(result);
  if (materialized.contains(result))
    reads = {startKernel(result, extentsOf(result))};
  for (const Read &read : reads)
    readOperands(result.getOwner(), read);
}

void FusionPlanner::visit(Operation *op) {
  if (isFusible(op)) {
    for (OpResult result : op->getResults())
      visitFusible(result);
    return;
  }

  if (!op->hasTrait<OpTrait::IsTerminator>() &&
      llvm::none_of(op->getResults(), [&](Value result) {
        return materialized.contains(result) || readsOf.contains(result);
      }))
    return;
  materialized.insert_range(op->getResults());

  if (auto scan = dyn_cast<sched::ScanOp>(op)) {
    // The scanned axis is the innermost loop.
    Extents shape = extentsOf(scan);
    auto moveTo = [](auto &list, size_t from, size_t to) {
      auto moved = list[from];
      list.erase(list.begin() + from);
      list.insert(list.begin() + to, moved);
    };
    moveTo(shape, scan.getAxis(), shape.size() - 1);
    Read read = startKernel(scan, shape);
    moveTo(*read.indices, shape.size() - 1, scan.getAxis());
    readsOf[scan.getInput()].insert(read);
    return;
  }
  auto scatter = dyn_cast<sched::ScatterOp>(op);
  if (!scatter) {
    for (Value operand : op->getOperands())
      requireBuffer(operand);
    return;
  }
  Read read = startKernel(scatter, extentsOf(scatter.getUpdates()));
  for (OpOperand &operand : op->getOpOperands())
    if (&operand != &scatter.getDestinationMutable())
      readsOf[operand.get()].insert(read);
  requireBuffer(scatter.getDestination());
}

DenseSet<Value> findMaterializedTensors(Block &block) {
  DenseSet<Value> tensors = FusionPlanner(block).takeMaterialized();
  tensors.insert_range(block.getArguments());
  return tensors;
}

} // namespace mps
