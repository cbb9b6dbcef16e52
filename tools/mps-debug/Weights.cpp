#include "tools/mps-debug/Weights.h"

#include "dialect/Builder/GraphBuilder.h"
#include "dialect/Formats/WeightBinding.h"
#include "lowering/Driver/Engine.h"

using namespace mlir;

namespace mps::debug {

/// The interpreter knows every way that a file may store elements.
llvm::Expected<Tensor> readHeldValue(Operation *op) {
  TypedAttr value = getHeldValue(op);
  GraphBuilder builder(op->getLoc(), op->getContext());
  OwningOpRef<func::FuncOp> function = func::FuncOp::create(
      builder, "main", builder.getFunctionType({}, value.getType()));
  builder.setInsertionPointToEnd(function->addEntryBlock());
  func::ReturnOp::create(builder, builder.constant(value).getValue());
  std::vector<Tensor> results;
  if (llvm::Error error =
          createReferenceEngine(*function, {})->run({}, results))
    return error;
  return std::move(results.front());
}

} // namespace mps::debug
