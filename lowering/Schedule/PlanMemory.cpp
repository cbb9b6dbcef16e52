#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "lowering/Schedule/StoragePlan.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_PLANMEMORYPASS
#include "lowering/Sched/Passes.h.inc"

namespace {

/// Writes a plan as the functions @prepare and @run.
class PlanWriter {
public:
  explicit PlanWriter(func::FuncOp function)
      : plan(function), function(function), builder(function) {}

  void write() {
    function.walk([&](sched::PrimitiveCallOp call) { declarePrimitive(call); });
    writePhase(sched::prepareName, plan.getPrepareSteps(),
               plan.prepareArenaBytes)
        ->setAttr(sched::constantsAttrName,
                  builder.getDenseI64ArrayAttr(plan.constantBytes));
    func::FuncOp run =
        writePhase(sched::runName, plan.getRunSteps(), plan.runArenaBytes);
    if (!plan.openSlots.empty())
      run->setAttr(sched::slotsAttrName, describeSlots());
  }

private:
  ArrayAttr describeSlots() {
    return builder.getArrayAttr(llvm::map_to_vector(
        plan.openSlots, [&](const Storage *slot) -> Attribute {
          return builder.getArrayAttr(
              {sched::getExtentAttr(builder.getContext(), slot->bytes),
               builder.getI64IntegerAttr(static_cast<int64_t>(slot->firstUse)),
               builder.getI64IntegerAttr(static_cast<int64_t>(slot->lastUse))});
        }));
  }

  void declarePrimitive(sched::PrimitiveCallOp call) {
    if (Operation *first = plan.getFirstAlike(call); first != call) {
      primitives[call] = primitives.lookup(first);
      return;
    }
    SmallVector<bool> packed =
        llvm::map_to_vector(call->getOpOperands(), [&](OpOperand &input) {
          return plan.isPacked(input);
        });
    auto primitive = sched::PrimitiveOp::create(
        builder, call.getLoc(), ("primitive_" + Twine(primitiveCount++)).str(),
        call.getPrimitive(),
        builder.getFunctionType(call.getOperandTypes(), call.getType()), packed,
        call.getEpilogueAttr(), call.getSumsTypeAttr());
    primitives[call] = primitive.getName();
  }

  Value getBuffer(const Placement &placement, Location loc) {
    const Storage &storage = *placement.storage;
    return sched::BufferOp::create(
        builder, loc,
        MemRefType::get(placement.type.getShape(),
                        placement.type.getElementType()),
        storage.space, storage.index, storage.offset + placement.offset,
        storage.weight);
  }

  void writeStep(const PlannedStep &step) {
    Location loc = step.op->getLoc();
    SmallVector<Value> buffers =
        llvm::map_to_vector(step.operands, [&](const Placement &operand) {
          return getBuffer(operand, loc);
        });
    switch (step.kind) {
    case PlannedStep::Kind::Launch:
      sched::LaunchOp::create(builder, loc,
                              cast<sched::KernelCallOp>(step.op).getKernel(),
                              buffers);
      break;
    case PlannedStep::Kind::Pack:
      sched::PackOp::create(builder, loc, primitives[step.op], buffers);
      break;
    case PlannedStep::Kind::Invoke:
      sched::InvokeOp::create(builder, loc, primitives[step.op], buffers,
                              step.feedsNext);
      break;
    case PlannedStep::Kind::Copy: {
      Extent bytes = sched::getByteCount(step.operands[0].type);
      sched::CopyOp::create(
          builder, loc, buffers[0], buffers[1],
          cast<ShapedType>(buffers[0].getType()).hasStaticShape()
              ? nullptr
              : sched::getExtentAttr(builder.getContext(), bytes));
      break;
    }
    }
  }

  func::FuncOp writePhase(StringRef name, ArrayRef<PlannedStep> steps,
                          int64_t arenaBytes) {
    auto phase = func::FuncOp::create(builder, function.getLoc(), name,
                                      builder.getFunctionType({}, {}));
    phase->setAttr(sched::arenaAttrName, builder.getIndexAttr(arenaBytes));
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(phase.addEntryBlock());
    for (const PlannedStep &step : steps)
      writeStep(step);
    func::ReturnOp::create(builder, function.getLoc());
    return phase;
  }

  StoragePlan plan;
  func::FuncOp function;
  OpBuilder builder;
  DenseMap<Operation *, StringRef> primitives;
  unsigned primitiveCount = 0;
};

struct PlanMemory final : impl::PlanMemoryPassBase<PlanMemory> {
  void runOnOperation() override {
    SmallVector<func::FuncOp> entries = llvm::filter_to_vector(
        getOperation().getOps<func::FuncOp>(), [](func::FuncOp function) {
          return !function->hasAttr(sched::kernelAttrName);
        });
    if (entries.size() != 1) {
      getOperation().emitError("needs exactly one function that is no kernel");
      signalPassFailure();
      return;
    }
    PlanWriter(entries.front()).write();
    entries.front().erase();
  }
};

} // namespace

} // namespace mps
