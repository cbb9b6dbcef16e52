#include "dialect/IR/ComplexOps.h"
#include "dialect/Reference/Evaluators.h"

using namespace mlir;

namespace mps {

static Grid evaluateReinterpretCast(const Operands &in, ReinterpretCastOp op) {
  // In wide precision the operand is carried in more bits than it declares.
  Type declared = elementTypeOf(op.getInput());
  Grid input = in.at(op.getInput());
  if (input.getElementType() != declared)
    input = input.roundTo(declared);
  std::vector<char> bytes(input.size() * getBitWidth(declared) / 8);
  input.toBytes(bytes);
  return Grid::fromBytes(op.getType(), bytes);
}

void addComplexEvaluators(EvaluatorTable &table) {
  using X = ArrayRef<Element>;
  table.addElementwise("real_part",
                       [](X z, Type) -> Element { return z[0].real(); });
  table.addElementwise("imaginary_part", [](X z, Type) -> Element {
    return z[0].complex().imag();
  });
  table.addElementwise("create_complex", [](X x, Type) -> Element {
    return Element::Complex(x[0].real(), x[1].real());
  });
  table.addElementwise("conjugate", [](X z, Type) -> Element {
    return std::conj(z[0].complex());
  });
  table.add(evaluateReinterpretCast);
}

} // namespace mps
