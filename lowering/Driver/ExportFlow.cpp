#include "lowering/Driver/ExportFlow.h"

#include "dialect/IR/ControlFlowOps.h"
#include "dialect/Support/Errors.h"
#include "lowering/Sched/Ops.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace mps {

using Kind = FlowStep::Kind;
/// What a call of each function does.
using Callees = llvm::StringMap<std::pair<Kind, size_t>>;

/// As a diagnostic about the op's source would begin.
static std::string describeOrigin(Operation *op) {
  std::string text = describeLocation(op->getLoc());
  if (!text.empty())
    text += ": ";
  if (auto name = op->getAttrOfType<StringAttr>(sched::originAttrName))
    text += "'" + name.str() + "' op ";
  return text;
}

static Routine exportRoutine(func::FuncOp function, const Callees &callees,
                             size_t &variableCount) {
  Routine routine;
  DenseMap<Value, size_t> registers;
  auto getRegisters = [&](ValueRange values) {
    std::vector<size_t> indices;
    for (Value value : values) {
      auto [entry, isNew] = registers.try_emplace(value, routine.registerCount);
      routine.registerCount += isNew;
      indices.push_back(entry->second);
    }
    return indices;
  };
  getRegisters(function.getArguments());

  DenseMap<Block *, size_t> starts;
  SmallVector<std::pair<size_t, Block *>> jumps;
  function.walk([&](Operation *op) {
    if (op == function)
      return;
    starts.try_emplace(op->getBlock(), routine.steps.size());
    auto add = [&](Kind kind, ValueRange inputs, ValueRange outputs) {
      return &routine.steps.emplace_back(
          FlowStep{.kind = kind,
                   .inputs = getRegisters(inputs),
                   .outputs = getRegisters(outputs),
                   .origin = describeOrigin(op)});
    };
    auto addJump = [&](Kind kind, ValueRange inputs, Block *target) {
      jumps.emplace_back(routine.steps.size(), target);
      add(kind, inputs, target->getArguments());
    };
    // The block for a true predicate always comes next.
    TypeSwitch<Operation *>(op)
        .Case([&](func::CallOp call) {
          auto [kind, index] = callees.at(call.getCallee());
          add(kind, op->getOperands(), op->getResults())->index = index;
        })
        .Case([&](func::ReturnOp) { add(Kind::Return, op->getOperands(), {}); })
        .Case([&](cf::BranchOp jump) {
          addJump(Kind::Jump, op->getOperands(), jump.getDest());
        })
        .Case([&](sched::BranchOp branch) {
          addJump(Kind::JumpUnless, op->getOperands(), branch.getIfFalse());
        })
        .Case([&](sched::BranchBelowOp branch) {
          addJump(Kind::JumpUnlessBelow, op->getOperands(),
                  branch.getIfFalse());
        })
        .Case([&](sched::AdvanceOp) {
          add(Kind::Advance, op->getOperands(), op->getResults());
        })
        .Case([&](sched::AppendOp) {
          add(Kind::Append, op->getOperands(), op->getResults());
        })
        .Case([&](sched::PersistOp) {
          add(Kind::Persist, op->getOperands(), op->getResults())->index =
              variableCount++;
        })
        .Case([&](sched::FitOp fit) {
          registers[fit] = registers.lookup(fit.getInput());
          if (!fit.getType().hasRank())
            return;
          FlowStep *check = add(Kind::CheckShape, fit.getInput(), {});
          check->shape = fit.getType().getShape();
          check->origin += llvm::formatv("declares '{0}'", fit.getType());
        });
  });
  for (auto [position, target] : jumps)
    routine.steps[position].index = starts.at(target);
  return routine;
}

ExportedFlow exportFlow(OwningOpRef<ModuleOp> module) {
  ExportedFlow exported{{.maxCallDepth = maxCallDepth}};
  Callees callees;
  SmallVector<func::FuncOp> routines;
  for (auto function : module->getOps<func::FuncOp>()) {
    if (function->hasAttr(sched::segmentAttrName)) {
      callees[function.getName()] = {Kind::Segment, exported.segments.size()};
      exported.segments.push_back(function);
    } else {
      callees[function.getName()] = {Kind::Call, routines.size()};
      routines.push_back(function);
    }
  }
  Flow &flow = exported.flow;
  for (func::FuncOp function : routines)
    flow.routines.push_back(
        exportRoutine(function, callees, flow.variableCount));
  exported.module = std::move(module);
  return exported;
}

} // namespace mps
