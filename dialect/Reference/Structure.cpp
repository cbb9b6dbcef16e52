#include "dialect/IR/ConstantData.h"
#include "dialect/IR/StructureOps.h"
#include "dialect/Reference/Evaluators.h"

using namespace mlir;

namespace mps {

std::optional<Grid> readConstant(TypedAttr value) {
  auto dense = dyn_cast<DenseElementsAttr>(value);
  if (!dense) {
    std::optional<ConstantData> data = getExternalData(value);
    if (!data)
      return std::nullopt;
    return Grid::fromBytes(value.getType(), data->bytes);
  }

  ShapedType type = dense.getType();
  if (!dense.isSplat() && !type.getElementType().isInteger(1))
    return Grid::fromBytes(type, dense.getRawData());
  Grid grid(type);
  if (type.getElementType().isInteger(1)) {
    for (auto [offset, truth] : llvm::enumerate(dense.getValues<bool>()))
      grid.setAtOffset(offset, truth);
    return grid;
  }
  Element splat =
      Grid::fromBytes(type.clone(Shape()), dense.getRawData()).atOffset(0);
  for (int64_t offset : llvm::seq(grid.size()))
    grid.setAtOffset(offset, splat);
  return grid;
}

static Grid evaluateIdentity(const Operands &in, IdentityOp op) {
  return in.at(op.getInput());
}

void addStructureEvaluators(EvaluatorTable &table) {
  table.add(evaluateIdentity);
}

} // namespace mps
