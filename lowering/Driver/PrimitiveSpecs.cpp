#include "lowering/Driver/PrimitiveSpecs.h"

#include "lowering/Driver/Arguments.h"

using namespace mlir;

namespace mps {

static ArrayRef<int64_t> getInputShape(sched::PrimitiveOp op, unsigned index) {
  return cast<ShapedType>(op.getSignature().getInput(index)).getShape();
}

static Contraction getContraction(sched::PrimitiveOp op) {
  FunctionType signature = op.getSignature();
  auto getInput = [&](unsigned index) -> ContractionInput {
    TensorSpec tensor = getTensorSpec(signature.getInput(index));
    return {tensor.type, tensor.shape, op.getPacked()[index]};
  };
  auto sums =
      cast<ShapedType>(op.getSumsType().value_or(signature.getResult(0)));
  // An epilogue takes the inputs after these two, and the result.
  return {getInput(0), getInput(1), sums.getShape().vec(),
          op.getEpilogue() ? signature.getNumInputs() - 2 + 1 : 0};
}

static ConvolutionSpec getConvolution(sched::PrimitiveOp op,
                                      sched::ConvolutionAttr attr) {
  ConvolutionSpec spec{.contraction = getContraction(op),
                       .groups = attr.getGroups(),
                       .isTransposed = attr.getTransposed(),
                       .isExact = attr.getExact()};
  for (int64_t i : llvm::seq(attr.getStrides().size()))
    spec.windows.push_back({attr.getStrides()[i], attr.getDilations()[i],
                            attr.getPadBefore()[i], attr.getPadAfter()[i]});
  return spec;
}

PrimitiveSpec getPrimitiveSpec(sched::PrimitiveOp op) {
  ArrayRef<int64_t> input = getInputShape(op, 0);
  auto getLines = [&] { return Lines{input[0], input[1], input[2]}; };
  return TypeSwitch<Attribute, PrimitiveSpec>(op.getPrimitive())
      .Case([&](sched::MatmulAttr attr) {
        return MatmulSpec{getContraction(op), attr.getTransposeLhs(),
                          attr.getTransposeRhs()};
      })
      .Case(
          [&](sched::ConvolutionAttr attr) { return getConvolution(op, attr); })
      .Case([&](sched::SoftmaxAttr) { return SoftmaxSpec{getLines()}; })
      .Case([&](sched::SortAttr) { return SortSpec{getLines()}; })
      .Case([&](sched::FourierAttr attr) {
        return FourierSpec{getLines(), attr.getInverse()};
      })
      .Case([&](sched::InverseAttr) { return InverseSpec{input[0], input[1]}; })
      .Case([&](sched::TransposeAttr attr) {
        return TransposeSpec{
            sched::getElementByteCount(op.getSignature().getInput(0)),
            llvm::product_of(input), attr.getShape().asArrayRef().vec(),
            attr.getStrides().asArrayRef().vec(), attr.getOffset()};
      })
      .Case([&](sched::SuppressionAttr attr) {
        ArrayRef<int64_t> scores = getInputShape(op, 1);
        return SuppressionSpec{scores[0],
                               scores[1],
                               scores[2],
                               attr.getMaxOverlap().getValueAsDouble(),
                               attr.getMinScore().getValueAsDouble(),
                               attr.getPerClass(),
                               attr.getHasCenters()};
      })
      .DefaultUnreachable("the verifier admits no other attribute");
}

} // namespace mps
