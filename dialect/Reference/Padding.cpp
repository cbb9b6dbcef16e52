#include "dialect/IR/PaddingOps.h"
#include "dialect/Reference/Evaluators.h"

using namespace mlir;

namespace mps {

/// Where a position beyond the border reads from, if the mode reads at all.
static int64_t findSource(int64_t position, int64_t extent, PaddingMode mode) {
  int64_t edge =
      std::clamp<int64_t>(position, 0, std::max<int64_t>(extent - 1, 0));
  if (position == edge)
    return position;
  switch (mode) {
  case PaddingMode::REFLECT:
    return 2 * edge - position;
  case PaddingMode::SYMMETRIC:
    return 2 * edge - position + (position < 0 ? -1 : 1);
  case PaddingMode::CLAMP_TO_EDGE:
    return edge;
  default:
    return position;
  }
}

static Grid evaluatePad(const Operands &in, PadOp op) {
  const Grid &input = in.at(op.getInput());
  Shape before = getConstantInts(op.getBefore());
  Element fill =
      op.getConstant() && op.getPaddingMode() == PaddingMode::CONSTANT
          ? in.at(op.getConstant()).atOffset(0)
          : 0;
  return generate(op, [&](Index index) {
    for (auto [position, shift, extent] :
         llvm::zip(index, before, input.getShape()))
      position = findSource(position - shift, extent, op.getPaddingMode());
    return input.contains(index) ? input.at(index) : fill;
  });
}

void addPaddingEvaluators(EvaluatorTable &table) { table.add(evaluatePad); }

} // namespace mps
