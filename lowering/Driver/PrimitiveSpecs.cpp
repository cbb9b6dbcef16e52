#include "lowering/Driver/PrimitiveSpecs.h"

#include "lowering/Driver/Arguments.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace mps {

static ArrayRef<int64_t> getInputShape(sched::PrimitiveOp op, unsigned index) {
  return cast<ShapedType>(op.getSignature().getInput(index)).getShape();
}

static ContractionInput getInput(sched::PrimitiveOp op, unsigned index) {
  TensorSpec tensor = getTensorSpec(op.getSignature().getInput(index));
  return {tensor.type, tensor.shape, op.getPacked()[index]};
}

static Contraction getContraction(sched::PrimitiveOp op) {
  FunctionType signature = op.getSignature();
  auto sums =
      cast<ShapedType>(op.getSumsType().value_or(signature.getResult(0)));
  // An epilogue takes the inputs after these two, and the result.
  return {getInput(op, 0), getInput(op, 1), sums.getShape().vec(),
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

static AttentionSpec getAttention(sched::PrimitiveOp op,
                                  sched::AttentionAttr attr,
                                  const SymbolTable &symbols) {
  // The result stands in for the sums among an epilogue's arguments.
  auto countOperands = [&](FlatSymbolRefAttr epilogue) -> size_t {
    return epilogue ? symbols.lookup<func::FuncOp>(epilogue.getAttr())
                          .getNumArguments()
                    : 0;
  };
  ContractionInput weights{.shape = attr.getWeightsShape().asArrayRef().vec()};
  return {.scores = {{getInput(op, 0), getInput(op, 1),
                      attr.getScoresShape().asArrayRef().vec(),
                      countOperands(attr.getScores())},
                     false,
                     attr.getTransposeKeys()},
          .context = {{weights, getInput(op, 2),
                       attr.getContextShape().asArrayRef().vec(),
                       countOperands(attr.getOutput())},
                      false,
                      attr.getTransposeValues()},
          .weightsEpilogueOperandCount = countOperands(attr.getWeights())};
}

PrimitiveSpec getPrimitiveSpec(sched::PrimitiveOp op,
                               const SymbolTable &symbols) {
  ArrayRef<int64_t> input = getInputShape(op, 0);
  auto getLines = [&] { return Lines{input[0], input[1], input[2]}; };
  return TypeSwitch<Attribute, PrimitiveSpec>(op.getPrimitive())
      .Case([&](sched::MatmulAttr attr) {
        return MatmulSpec{getContraction(op), attr.getTransposeLhs(),
                          attr.getTransposeRhs()};
      })
      .Case(
          [&](sched::ConvolutionAttr attr) { return getConvolution(op, attr); })
      .Case([&](sched::AttentionAttr attr) {
        return getAttention(op, attr, symbols);
      })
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
