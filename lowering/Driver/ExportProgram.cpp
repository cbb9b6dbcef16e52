#include "lowering/Driver/ExportProgram.h"

#include "lowering/Driver/PrimitiveSpecs.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace mps {

/// As Step::work. It is 0 only where the kernel writes nothing.
static Extent countWork(func::FuncOp kernel) {
  Value written = kernel.front().getTerminator()->getOperand(0);
  if (auto scatter = written.getDefiningOp<sched::ScatterOp>())
    written = scatter.getUpdates();
  Extent work = 2 * sizeOf(written);
  for (auto op : kernel.getOps<linalg::GenericOp>())
    work += sched::getLoopExtents(op).getProduct() *
            std::ssize(op.getBody()->getOperations());
  return minOf(sizeOf(written), 1) * work;
}

namespace {

class Exporter {
public:
  Exporter(ModuleOp module, SizeEncoder &sizes)
      : symbols(module), sizes(sizes) {
    for (unsigned symbol : llvm::seq<unsigned>(sizes.rules.symbols.size()))
      result.program.symbols.push_back(sizes.encode(Extent::ofSymbol(symbol)));
    for (Operation &op : *module.getBody()) {
      if (auto primitive = dyn_cast<sched::PrimitiveOp>(op)) {
        indices[&op] = result.program.primitives.size();
        result.program.primitives.push_back(
            getPrimitiveSpec(primitive, symbols, sizes));
      } else if (op.hasAttr(sched::kernelAttrName)) {
        indices[&op] = result.program.kernels.size();
        result.program.kernels.push_back(SymbolTable::getSymbolName(&op).str());
      }
    }
    result.program.prepare = exportPhase(sched::prepareName);
    result.program.run = exportPhase(sched::runName);
    llvm::append_range(
        result.program.constantBytes,
        symbols.lookup(sched::prepareName)
            ->getAttrOfType<DenseI64ArrayAttr>(sched::constantsAttrName)
            .asArrayRef());
  }

  ExportedProgram takeResult() { return std::move(result); }

private:
  Address getAddress(Value value) {
    auto buffer = value.getDefiningOp<sched::BufferOp>();
    Address address{StringSwitch<Space>(buffer.getSpace())
                        .Case("argument", Space::Argument)
                        .Case("result", Space::Result)
                        .Case("weight", Space::Weight)
                        .Case("constant", Space::Constant)
                        .Case("symbols", Space::Symbols)
                        .Default(Space::Arena),
                    buffer.getIndex(),
                    static_cast<size_t>(sizes.encode(buffer.getOffset()))};
    if (address.space == Space::Symbols) {
      std::vector<int64_t> &values = result.program.symbols;
      auto list = cast<DenseIntElementsAttr>(buffer.getWeightAttr());
      auto [entry, isNew] = symbolLists.try_emplace(list, values.size());
      if (isNew)
        for (int64_t symbol : list.getValues<int64_t>())
          values.push_back(sizes.encode(Extent::ofSymbol(symbol)));
      address.index = entry->second;
    } else if (TypedAttr weight = buffer.getWeightAttr()) {
      auto [entry, isNew] =
          weightIndices.try_emplace(weight, result.weights.size());
      if (isNew)
        result.weights.push_back(weight);
      address.index = entry->second;
    }
    return address;
  }

  /// Spreads a step's buffers over the operands that it concerns.
  Step getPrimitiveStep(Step::Kind kind, StringRef name, ValueRange buffers) {
    auto primitive = symbols.lookup<sched::PrimitiveOp>(name);
    Step step{kind, indices[primitive]};
    bool isPacking = kind == Step::Kind::PackPrimitive;
    auto buffer = buffers.begin();
    for (bool isPacked : primitive.getPacked())
      step.operands.push_back(isPacked == isPacking ? getAddress(*buffer++)
                                                    : Address());
    if (isPacking)
      return step;
    auto getKernel = [&](FlatSymbolRefAttr kernel) {
      return kernel ? Address{Space::Kernel,
                              indices[symbols.lookup(kernel.getAttr())]}
                    : Address();
    };
    if (FlatSymbolRefAttr epilogue = primitive.getEpilogueAttr())
      step.operands.insert(step.operands.begin() +
                               Contraction::epiloguePosition,
                           getKernel(epilogue));
    if (auto attr = dyn_cast<sched::AttentionAttr>(primitive.getPrimitive()))
      for (FlatSymbolRefAttr epilogue :
           {attr.getScores(), attr.getWeights(), attr.getOutput()})
        step.operands.push_back(getKernel(epilogue));
    step.operands.push_back(getAddress(*buffer));
    step.outputCount = 1;
    return step;
  }

  int64_t getWork(func::FuncOp kernel) {
    auto [entry, isNew] = works.try_emplace(kernel);
    if (isNew)
      entry->second = sizes.encode(countWork(kernel));
    return entry->second;
  }

  Step getStep(Operation *op) {
    if (auto pack = dyn_cast<sched::PackOp>(op))
      return getPrimitiveStep(Step::Kind::PackPrimitive, pack.getCallee(),
                              pack.getBuffers());
    if (auto invoke = dyn_cast<sched::InvokeOp>(op)) {
      Step step = getPrimitiveStep(Step::Kind::RunPrimitive, invoke.getCallee(),
                                   invoke.getBuffers());
      step.feedsNext = invoke.getFeedsNext();
      return step;
    }

    Step step{.kind = Step::Kind::Copy, .outputCount = 1};
    if (auto launch = dyn_cast<sched::LaunchOp>(op)) {
      auto kernel = symbols.lookup<func::FuncOp>(launch.getCallee());
      step = {.index = indices[kernel], .outputCount = kernel.getNumResults()};
      if (kernel->hasAttr(sched::symbolicAttrName))
        step.work = getWork(kernel);
    } else {
      step.count = sizes.encode(cast<sched::CopyOp>(op).getBytes().value_or(
          sched::getByteCount(op->getOperand(0).getType())));
    }
    for (Value buffer : op->getOperands())
      step.operands.push_back(getAddress(buffer));
    return step;
  }

  Phase exportPhase(StringRef name) {
    auto function = symbols.lookup<func::FuncOp>(name);
    Phase phase;
    phase.arenaBytes =
        function->getAttrOfType<IntegerAttr>(sched::arenaAttrName).getInt();
    if (auto slots = function->getAttrOfType<ArrayAttr>(sched::slotsAttrName))
      for (auto slot : slots.getAsRange<ArrayAttr>())
        sizes.rules.slots.push_back(
            {sizes.encode(sched::getExtent(slot[0])),
             cast<IntegerAttr>(slot[1]).getValue().getZExtValue(),
             cast<IntegerAttr>(slot[2]).getValue().getZExtValue()});
    for (Operation &op : function.front().without_terminator())
      if (!isa<sched::BufferOp>(op))
        phase.steps.push_back(getStep(&op));
    return phase;
  }

  SymbolTable symbols;
  SizeEncoder &sizes;
  DenseMap<Operation *, int64_t> works;
  DenseMap<Operation *, size_t> indices;
  DenseMap<Attribute, size_t> weightIndices, symbolLists;
  ExportedProgram result;
};

} // namespace

ExportedProgram exportProgram(ModuleOp module, SizeEncoder &sizes) {
  return Exporter(module, sizes).takeResult();
}

} // namespace mps
