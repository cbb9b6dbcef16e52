#include "lowering/Schedule/StoragePlan.h"

#include "kernels/Primitive/Bands.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "runtime/Core/ArenaLayout.h"

using namespace mlir;

namespace mps {

using Kind = PlannedStep::Kind;

static bool isCall(Operation *op) {
  return isa<sched::KernelCallOp, sched::PrimitiveCallOp>(op);
}

static Value stripViews(Value value) {
  while (auto view = value.getDefiningOp<sched::ViewOp>())
    value = view.getSource();
  return value;
}

static std::optional<int64_t> getStateOf(func::FuncOp function,
                                         unsigned result) {
  auto index =
      function.getResultAttrOfType<IntegerAttr>(result, stateOfAttrName);
  return index ? std::optional(index.getInt()) : std::nullopt;
}

bool Placement::isWhole() const {
  return sched::getByteCount(type) == storage->bytes;
}

StoragePlan::StoragePlan(func::FuncOp function) : function(function) {
  analyze();
  findAlikeCalls();
  for (BlockArgument argument : function.getArguments()) {
    Placement &placement = placements[argument] = allocate(argument.getType());
    placement.storage->space = "argument";
    placement.storage->index = argument.getArgNumber();
  }

  for (Operation &op : function.front()) {
    if (auto weight = dyn_cast<sched::WeightOp>(op)) {
      Placement &placement = placements[weight] = allocate(weight.getType());
      placement.storage->space = "weight";
      placement.storage->weight = weight.getValue();
    } else if (auto symbols = dyn_cast<sched::SymbolsOp>(op)) {
      placements[symbols] = allocate(symbols.getType());
      placements[symbols].storage->space = "symbols";
      placements[symbols].storage->weight = symbols.getSymbols();
    } else if (isCall(&op) && !runOps.contains(&op)) {
      planCall(&op);
    } else if (getFirstAlike(&op) == &op) {
      planPacking(&op);
    }
  }

  firstRunStep = steps.size();
  for (Operation &op : function.front())
    if (isCall(&op) && runOps.contains(&op))
      planCall(&op);
  planResults();
  linkChains();
  assignOffsets();
}

void StoragePlan::analyze() {
  for (unsigned result : llvm::seq(function.getNumResults()))
    if (std::optional<int64_t> argument = getStateOf(function, result))
      stateArguments.insert(*argument);

  runOps.insert(function.front().getTerminator());
  for (Operation &op : function.front()) {
    if (sched::hasFormulas(&op) ||
        llvm::any_of(op.getOperands(), [&](Value operand) {
          return isa<BlockArgument>(operand) ||
                 runOps.contains(operand.getDefiningOp());
        }))
      runOps.insert(&op);
    if (isa<sched::ViewOp>(op))
      continue;
    for (Value operand : op.getOperands()) {
      // All of @run comes after all of @prepare.
      Operation *&reader = lastReaders[stripViews(operand)];
      if (runOps.contains(&op) || !runOps.contains(reader))
        reader = &op;
    }
  }
}

void StoragePlan::findAlikeCalls() {
  std::map<std::vector<const void *>, Operation *> known;
  for (auto call : function.getOps<sched::PrimitiveCallOp>()) {
    std::vector<const void *> key = {
        call.getPrimitive().getAsOpaquePointer(),
        call.getType().getAsOpaquePointer(),
        call.getEpilogueAttr().getAsOpaquePointer(),
        call.getSumsTypeAttr().getAsOpaquePointer()};
    for (OpOperand &input : call->getOpOperands())
      key.push_back(isPacked(input)
                        ? input.get().getAsOpaquePointer()
                        : input.get().getType().getAsOpaquePointer());
    firstAlike[call] = known.try_emplace(std::move(key), call).first->second;
  }
}

bool StoragePlan::isPacked(OpOperand &input) const {
  auto call = dyn_cast<sched::PrimitiveCallOp>(input.getOwner());
  Operation *producer = input.get().getDefiningOp();
  return call && call.isContraction() && input.getOperandNumber() < 2 &&
         runOps.contains(call) && producer && !runOps.contains(producer);
}

Placement StoragePlan::allocate(Type type) {
  Storage &storage = storages.emplace_back();
  storage.bytes = sched::getByteCount(type);
  storage.firstUse = storage.lastUse = steps.size();
  return {&storage, 0, cast<ShapedType>(type)};
}

Placement StoragePlan::getPlacement(Value value) const {
  auto view = value.getDefiningOp<sched::ViewOp>();
  if (!view)
    return placements.lookup(value);
  Placement placement = getPlacement(view.getSource());
  placement.offset +=
      view.getOffset() * sched::getElementByteCount(view.getType());
  placement.type = view.getType();
  return placement;
}

void StoragePlan::addStep(Kind kind, Operation *op,
                          SmallVector<Placement> operands) {
  for (const Placement &operand : operands)
    operand.storage->lastUse = steps.size();
  steps.push_back({kind, op, std::move(operands)});
}

Placement StoragePlan::copyToFresh(const Placement &source, Operation *op) {
  Placement fresh = allocate(source.type);
  addStep(Kind::Copy, op, {source, fresh});
  return fresh;
}

bool StoragePlan::canUpdateInPlace(Operation *call, Value destination) const {
  Value base = stripViews(destination);
  Placement placement = getPlacement(destination);
  const Storage &storage = *placement.storage;
  bool isWritable =
      storage.space == "argument"
          ? stateArguments.contains(storage.index)
          : storage.space == "arena" && storage.firstUse >= firstRunStep;
  return isWritable && placement.isWhole() &&
         lastReaders.lookup(base) == call &&
         llvm::count(llvm::map_range(call->getOperands(), stripViews), base) ==
             1;
}

void StoragePlan::planPacking(Operation *call) {
  SmallVector<Placement> operands;
  for (OpOperand &input : call->getOpOperands())
    if (isPacked(input))
      operands.push_back(getPlacement(input.get()));
  if (!operands.empty())
    addStep(Kind::Pack, call, std::move(operands));
}

void StoragePlan::planCall(Operation *call) {
  auto kernelCall = dyn_cast<sched::KernelCallOp>(call);
  Value destination = kernelCall ? kernelCall.getDestination() : nullptr;
  SmallVector<Placement> operands;
  for (OpOperand &input : call->getOpOperands().drop_back(destination ? 1 : 0))
    if (!isPacked(input))
      operands.push_back(getPlacement(input.get()));

  for (Value result : call->getResults()) {
    Placement output;
    if (!destination)
      output = allocate(result.getType());
    else if (canUpdateInPlace(call, destination))
      output = getPlacement(destination);
    else
      output = copyToFresh(getPlacement(destination), call);
    placements[result] = output;
    if (kernelCall)
      output.offset +=
          kernelCall.getBase() * sched::getElementByteCount(output.type);
    operands.push_back(output);
  }
  addStep(kernelCall ? Kind::Launch : Kind::Invoke, call, std::move(operands));
}

void StoragePlan::planResults() {
  Operation *terminator = function.front().getTerminator();
  SmallVector<std::pair<Placement, Placement>> stateCopies;
  for (auto [index, value] : llvm::enumerate(terminator->getOperands())) {
    if (sched::getByteCount(value.getType()) == 0)
      continue;
    Placement source = getPlacement(value);

    if (std::optional<int64_t> argument = getStateOf(function, index)) {
      Placement target = getPlacement(function.getArgument(*argument));
      if (source.storage == target.storage)
        continue;
      // That argument may be overwritten first.
      if (source.storage->space == "argument" &&
          stateArguments.contains(source.storage->index))
        source = copyToFresh(source, terminator);
      stateCopies.emplace_back(source, target);
      continue;
    }

    Placement target = source;
    if (source.storage->space != "arena" || !source.isWhole() ||
        source.storage->firstUse < firstRunStep)
      target = copyToFresh(source, terminator);
    target.storage->space = "result";
    target.storage->index = static_cast<int64_t>(index);
  }
  for (const auto &[source, target] : stateCopies)
    addStep(Kind::Copy, terminator, {source, target});
}

bool StoragePlan::canFeed(const PlannedStep &step,
                          const PlannedStep &next) const {
  // Larger weights stay in no cache.
  constexpr int64_t maxWeightBytes = 1 << 20;
  auto hasSmallWeights = [&](const PlannedStep &call) {
    return call.kind == Kind::Invoke && call.op->getNumOperands() > 1 &&
           !isPacked(call.op->getOpOperand(0)) &&
           isPacked(call.op->getOpOperand(1)) &&
           isProvablyAtMost(
               sched::getByteCount(call.op->getOperand(1).getType()),
               maxWeightBytes);
  };
  if (!hasSmallWeights(step) || !hasSmallWeights(next))
    return false;
  const Storage *tensor = step.operands.back().storage;
  return tensor->space == "arena" &&
         !isProvablyAtMost(tensor->bytes, BandChain::minTensorBytes - 1) &&
         tensor->lastUse == tensor->firstUse + 1 &&
         next.operands.front().storage == tensor &&
         next.operands.front().isWhole() &&
         llvm::count_if(next.operands, [&](const Placement &operand) {
           return operand.storage == tensor;
         }) == 1;
}

/// The steps of a chain may run side by side, so all that they use is kept to
/// its end.
void StoragePlan::linkChains() {
  for (size_t first = firstRunStep, last = 0; first < steps.size();
       first = last + 1) {
    for (last = first;
         last + 1 < steps.size() && last + 1 - first < BandChain::maxLength &&
         canFeed(steps[last], steps[last + 1]);
         ++last)
      steps[last].feedsNext = true;
    for (size_t i = first; i < last; ++i)
      for (const Placement &operand : steps[i].operands)
        operand.storage->lastUse = std::max(operand.storage->lastUse, last);
  }
}

/// Gives each its offset, and returns the arena's size.
static int64_t layOut(ArrayRef<Storage *> storages) {
  std::vector<ArenaSlot> slots;
  for (const Storage *storage : storages)
    slots.push_back({storage->bytes.getConstantPart(), storage->firstUse,
                     storage->lastUse});
  int64_t size = layOutArena(slots);
  for (auto [storage, slot] : llvm::zip(storages, slots))
    storage->offset = slot.offset;
  return size;
}

void StoragePlan::assignOffsets() {
  SmallVector<Storage *> prepareSlots, runSlots;
  for (Storage &storage : storages) {
    if (storage.space != "arena")
      continue;
    if (storage.lastUse < firstRunStep) {
      storage.index = std::ssize(prepareSlots);
      prepareSlots.push_back(&storage);
    } else if (storage.firstUse >= firstRunStep) {
      runSlots.push_back(&storage);
    } else {
      storage.space = "constant";
      storage.index = std::ssize(constantBytes);
      constantBytes.push_back(padToCacheLine(storage.bytes.getConstantPart()));
    }
  }
  prepareArenaBytes = layOut(prepareSlots);
  if (llvm::all_of(runSlots, [](const Storage *storage) {
        return storage->bytes.isConstant();
      })) {
    runArenaBytes = layOut(runSlots);
    return;
  }
  openSlots = runSlots;
  for (auto [index, storage] : llvm::enumerate(openSlots))
    storage->index = static_cast<int64_t>(index);
}

} // namespace mps
