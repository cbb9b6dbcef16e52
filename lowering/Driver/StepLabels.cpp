#include "lowering/Driver/StepLabels.h"

#include "dialect/IR/StructureOps.h"
#include "dialect/Support/Errors.h"
#include "lowering/Driver/PrimitiveSpecs.h"

using namespace mlir;

namespace mps {

void nameOpsInLocations(ModuleOp module) {
  module.walk([](GraphOp op) {
    if (!isa<ConstantOp>(op.getOperation()))
      op->setLoc(FusedLoc::get(
          op.getContext(), {op.getLoc()},
          StringAttr::get(op.getContext(), op->getName().stripDialect())));
  });
}

static void addSourceOps(Location loc, StepLabel &label) {
  loc->walk([&](Location part) {
    auto named = dyn_cast<FusedLocWith<StringAttr>>(part);
    if (named && !llvm::is_contained(label.ops, named.getMetadata().getValue()))
      label.ops.push_back(named.getMetadata().str());
    return WalkResult::advance();
  });
}

static void describeOperands(FunctionType type, StepLabel &label) {
  llvm::raw_string_ostream os(label.operands);
  auto print = [&](ShapedType operand) {
    for (int64_t extent : operand.getShape())
      os << extent << "x";
    os << operand.getElementType();
  };
  auto printAll = [&](ArrayRef<Type> types) {
    llvm::interleaveComma(llvm::map_range(types, llvm::CastTo<ShapedType>), os,
                          print);
  };
  printAll(type.getInputs());
  os << (type.getNumInputs() ? " -> " : "-> ");
  printAll(type.getResults());
}

/// No operand counts for more than `maxElements`.
static int64_t countBytes(FunctionType type, int64_t maxElements = INT64_MAX) {
  int64_t bytes = 0;
  for (Type operand :
       llvm::concat<const Type>(type.getInputs(), type.getResults()))
    bytes += std::min(cast<ShapedType>(operand).getNumElements(), maxElements) *
             sched::getElementByteCount(operand);
  return bytes;
}

static bool isFloatArithmetic(Operation *op) {
  return isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) &&
         !isa<CastOpInterface, arith::ConstantOp, arith::SelectOp>(op) &&
         isa<FloatType>(op->getResult(0).getType());
}

static StepLabel labelKernel(func::FuncOp kernel) {
  StepLabel label{"kernel"};
  describeOperands(kernel.getFunctionType(), label);
  kernel.getBody().walk(
      [&](Operation *op) { addSourceOps(op->getLoc(), label); });

  // A gather reads, and a scatter writes, only part of a tensor.
  int64_t maxTrips = 0;
  for (Operation &op : kernel.front()) {
    int64_t trips = 0;
    if (auto loops = dyn_cast<linalg::LinalgOp>(op))
      trips = llvm::product_of(loops.getStaticLoopRanges());
    else if (isa<sched::ScanOp, sched::ScatterOp>(op))
      trips = cast<ShapedType>(op.getOperand(0).getType()).getNumElements();
    maxTrips = std::max(maxTrips, trips);
    op.walk([&](Operation *inner) {
      if (isFloatArithmetic(inner))
        label.flopCount += isa<math::FmaOp>(inner) ? 2 * trips : trips;
    });
  }
  label.byteCount =
      countBytes(kernel.getFunctionType(), maxTrips ? maxTrips : INT64_MAX);
  return label;
}

static StepLabel labelStep(Operation *op, const SymbolTable &symbols) {
  if (auto launch = dyn_cast<sched::LaunchOp>(op))
    return labelKernel(symbols.lookup<func::FuncOp>(launch.getCallee()));
  StepLabel label{"copy"};
  Type copied = op->getOperand(0).getType();
  auto type = FunctionType::get(op->getContext(), copied, copied);
  if (auto invoke = dyn_cast<sched::InvokeOp>(op)) {
    auto primitive = symbols.lookup<sched::PrimitiveOp>(invoke.getCallee());
    SizeEncoder sizes;
    label.kind = getName(getPrimitiveSpec(primitive, symbols, sizes));
    type = primitive.getSignature();
  }
  describeOperands(type, label);
  label.byteCount = countBytes(type);
  addSourceOps(op->getLoc(), label);
  return label;
}

std::vector<StepLabel> labelSteps(ModuleOp module) {
  SymbolTable symbols(module);
  std::vector<StepLabel> labels;
  Block &run = symbols.lookup<func::FuncOp>(sched::runName).front();
  for (Operation &op : run.without_terminator())
    if (!isa<sched::BufferOp>(op))
      labels.emplace_back(labelStep(&op, symbols)).location =
          describeLocation(op.getLoc());
  return labels;
}

} // namespace mps
