#include "tools/mps-debug/Stepping/Layers.h"

#include "dialect/IR/ControlFlowOps.h"
#include "dialect/IR/StructureOps.h"
#include "tools/mps-debug/Graph.h"

using namespace mlir;

namespace mps::debug {

/// Beyond these a constant is worth no copy in each reader, and no measuring.
static constexpr size_t maxConstantCost = 256;
static constexpr int64_t maxMeasuredConstant = 1 << 16;

bool Layer::has(ArrayRef<StringRef> mnemonics) const {
  return llvm::any_of(ops, [&](Operation *op) {
    return llvm::is_contained(mnemonics, op->getName().stripDialect());
  });
}

static bool onlyComputes(Operation *op) {
  return op->getNumRegions() == 0 &&
         !isa<AssignVariableOp, CallOp, ReadVariableOp, VariableFromTensorOp,
              VariableOp>(op);
}

void LayerPlan::noteIfConstant(Operation *op) {
  size_t cost = 1;
  for (Value operand : op->getOperands())
    cost += costs.lookup_or(operand.getDefiningOp(), maxConstantCost);
  if (onlyComputes(op) && cost <= maxConstantCost)
    costs[op] = cost;
}

void LayerPlan::findBorder(Layer &layer) const {
  llvm::SmallPtrSet<Operation *, 8> own(llvm::from_range, layer.ops);
  for (Operation *op : layer.ops) {
    for (Value operand : op->getOperands())
      if (!own.contains(operand.getDefiningOp()))
        (isConstant(operand) ? layer.constants : layer.inputs).insert(operand);
    for (Value result : op->getResults()) {
      auto type = cast<TensorType>(result.getType());
      bool isWanted =
          !isConstant(result) ||
          (isa<FloatType>(type.getElementType()) && type.hasStaticShape() &&
           type.getNumElements() <= maxMeasuredConstant);
      if (isWanted && ((result.use_empty() && op == layer.ops.back()) ||
                       llvm::any_of(result.getUsers(), [&](Operation *user) {
                         return !own.contains(user);
                       })))
        layer.outputs.push_back(result);
    }
  }
}

ArrayRef<Layer> LayerPlan::getLayers(Block &block) {
  auto [entry, isNew] = blocks.try_emplace(&block);
  std::vector<Layer> &layers = entry->second;
  if (!isNew)
    return layers;
  for (Operation &op : block.without_terminator()) {
    noteIfConstant(&op);
    if (isa<ConstantOp>(op))
      continue;
    if (layers.empty() || !layers.back().isPure || !onlyComputes(&op) ||
        !areOfOneLayer(layers.back().ops.back(), &op))
      layers.emplace_back().isPure = onlyComputes(&op);
    layers.back().ops.push_back(&op);
  }

  DenseSet<Value> usedLater(llvm::from_range,
                            block.getTerminator()->getOperands());
  for (Layer &layer : llvm::reverse(layers)) {
    if (layer.isPure)
      findBorder(layer);
    for (Operation *op : layer.ops) {
      SetVector<Value> touched = getInputs(op);
      touched.insert_range(op->getResults());
      for (Value value : touched)
        if (value.getParentBlock() == &block && usedLater.insert(value).second)
          layer.dying.push_back(value);
    }
  }
  return layers;
}

} // namespace mps::debug
