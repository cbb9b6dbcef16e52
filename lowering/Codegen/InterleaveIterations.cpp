// A CPU looks only so far ahead, so one long chain of dependent instructions,
// such as an activation's, leaves most of its vector units idle.

#include "lowering/Sched/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_INTERLEAVEITERATIONSPASS
#include "lowering/Sched/Passes.h.inc"

/// The CPU overlaps shorter chains unaided.
static constexpr int minChainLength = 20;

/// Copies of a larger body cost more to compile than they save.
static constexpr size_t maxBodySize = 300;

/// Whether the body only computes one vector and stores it. Since no kernel
/// reads what it writes, such iterations may be mixed, and repeated.
static bool onlyStoresOneVector(scf::ForOp loop) {
  int storeCount = 0;
  for (Operation &op : loop.getBody()->without_terminator()) {
    if (isa<vector::StoreOp>(op))
      ++storeCount;
    else if (op.getNumRegions() != 0 || op.getNumResults() == 0)
      return false;
  }
  return storeCount == 1 && loop.getNumResults() == 0;
}

static int getLongestVectorChain(Block &body) {
  DenseMap<Value, int> lengths;
  int longest = 0;
  for (Operation &op : body) {
    if (op.getNumResults() != 1 || !isa<VectorType>(op.getResult(0).getType()))
      continue;
    int length = 0;
    for (Value operand : op.getOperands())
      length = std::max(length, lengths.lookup(operand));
    lengths[op.getResult(0)] = ++length;
    longest = std::max(longest, length);
  }
  return longest;
}

/// Each rounding to f16 and back waits as long as four multiplies, so a long
/// loop with several of them needs this many copies.
static constexpr int64_t roundingCopies = 8;

static bool roundsOften(scf::ForOp loop) {
  constexpr int64_t minRoundings = 4, minTrips = 8 * roundingCopies;
  std::optional<APInt> trips = loop.getStaticTripCount();
  return trips && trips->sge(minTrips) &&
         llvm::count_if(*loop.getBody(), llvm::IsaPred<arith::TruncFOp>) >=
             minRoundings;
}

/// Copies that would run past the end repeat the last iteration.
static void interleave(scf::ForOp loop, int64_t step, int64_t count) {
  std::optional<APInt> tripCount = loop.getStaticTripCount();
  if (tripCount) {
    int64_t trips = std::max<int64_t>(tripCount->getSExtValue(), 1);
    count = llvm::divideCeilSigned(trips, llvm::divideCeilSigned(trips, count));
  }
  if (count < 2)
    return;

  ImplicitLocOpBuilder builder(loop.getLoc(), loop);
  auto getConstant = [&](int64_t value) -> Value {
    return arith::ConstantIndexOp::create(builder, value);
  };
  Value last;
  if (!tripCount)
    last = arith::SubIOp::create(builder, loop.getUpperBound(), getConstant(1));
  else if (int64_t trips = tripCount->getSExtValue(); trips % count != 0)
    last = arith::AddIOp::create(builder, loop.getLowerBound(),
                                 getConstant((trips - 1) * step));
  auto mixed =
      scf::ForOp::create(builder, loop.getLowerBound(), loop.getUpperBound(),
                         getConstant(step * count));
  builder.setInsertionPointToStart(mixed.getBody());

  SmallVector<IRMapping> copies(count);
  for (auto [index, copy] : llvm::enumerate(copies)) {
    Value counter = builder.createOrFold<arith::AddIOp>(
        mixed.getInductionVar(), getConstant(index * step));
    if (last && index != 0)
      counter = arith::MinSIOp::create(builder, counter, last);
    copy.map(loop.getInductionVar(), counter);
  }
  for (Operation &op : loop.getBody()->without_terminator())
    for (IRMapping &copy : copies)
      builder.clone(op, copy);
  loop.erase();
}

namespace {

struct InterleaveIterations final
    : impl::InterleaveIterationsPassBase<InterleaveIterations> {
  using Base::Base;

  void runOnOperation() override {
    getOperation().walk([&](scf::ForOp loop) {
      Block &body = *loop.getBody();
      std::optional<int64_t> step = getConstantIntValue(loop.getStep());
      if (step && (*step == 1 || loop.getStaticTripCount()) &&
          onlyStoresOneVector(loop) &&
          body.getOperations().size() <= maxBodySize &&
          getLongestVectorChain(body) >= minChainLength)
        interleave(loop, *step,
                   count > 1 && roundsOften(loop) ? roundingCopies : count);
    });
  }
};

} // namespace

} // namespace mps
