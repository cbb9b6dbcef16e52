#include "tools/mps-debug/Stepping/Piece.h"

#include "dialect/Support/Errors.h"
#include "mlir/IR/IRMapping.h"
#include "tools/mps-debug/Stepping/Figures.h"

using namespace mlir;

namespace mps::debug {

/// Copies the ops that compute a constant, unless they are there already.
static Value copyOf(Value value, OpBuilder &builder, IRMapping &copies) {
  if (!copies.contains(value)) {
    for (Value operand : value.getDefiningOp()->getOperands())
      copyOf(operand, builder, copies);
    builder.clone(*value.getDefiningOp(), copies);
  }
  return copies.lookup(value);
}

Piece::Piece(const Layer &layer, const EngineMaker &makeEngine,
             TapMaker makeTap) {
  Location loc = layer.outputs.front().getLoc();
  GraphBuilder builder(loc, loc.getContext());
  TypeRange inputTypes(ValueRange(layer.inputs.getArrayRef()));
  function = func::FuncOp::create(loc, "main",
                                  builder.getFunctionType(inputTypes, {}));
  builder.setInsertionPointToEnd(function->addEntryBlock());
  IRMapping copies;
  copies.map(layer.inputs, function->getArguments());
  for (Value constant : layer.constants)
    copyOf(constant, builder, copies);

  SmallVector<Value> taps;
  for (Operation *op : layer.ops) {
    Operation *copy = builder.clone(*op, copies);
    if (Term tap = makeTap ? makeTap(builder, copy) : Term()) {
      taps.push_back(tap);
      tapped.push_back(op);
    }
  }
  auto results = llvm::map_to_vector(layer.outputs, [&](Value output) {
    return copyOf(output, builder, copies);
  });
  results.append(taps);
  func::ReturnOp::create(builder, results);
  function->setType(
      builder.getFunctionType(inputTypes, ValueRange(results).getTypes()));
  engine = makeEngine(*function);
}

std::vector<SharedTensor> Piece::run(ArrayRef<SharedTensor> inputs) {
  std::vector<Tensor> borrowed, results;
  for (const SharedTensor &input : inputs)
    borrowed.emplace_back(input->getSpec(), input->data());
  throwIfFailed(engine->run(borrowed, results));
  std::vector<SharedTensor> shared;
  for (Tensor &result : results)
    shared.push_back(widen(std::make_shared<Tensor>(std::move(result))));
  return shared;
}

} // namespace mps::debug
