#include "lowering/Driver/PrimitiveSpecs.h"

#include "dialect/IR/ElementTypes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace mps {

static double getScale(FloatAttr scale) {
  return scale ? scale.getValueAsDouble() : 1;
}

static ContractionInput getInput(sched::PrimitiveOp op, unsigned index,
                                 SizeEncoder &sizes) {
  TensorSpec tensor = sizes.encode(op.getSignature().getInput(index));
  return {tensor.type, tensor.shape, op.getPacked()[index]};
}

static void addCoding(sched::CodingAttr attr, Contraction &contraction) {
  using enum WeightCoding::Kind;
  contraction.weights.type = ElementType::UI8;
  contraction.weights.shape = attr.getShape().asArrayRef().vec();
  contraction.coding = {llvm::StringSwitch<WeightCoding::Kind>(attr.getKind())
                            .Case("palette", Palette)
                            .Case("blocks", Blocks)
                            .Case("integer", Integer)
                            .Default(Affine),
                        attr.getBits(),
                        attr.getBlockSize(),
                        attr.getPaletteSize(),
                        toElementType(attr.getRounding()),
                        attr.getHasZeros(),
                        attr.getZero()};
}

static Contraction getContraction(sched::PrimitiveOp op,
                                  sched::CodingAttr coding,
                                  SizeEncoder &sizes) {
  FunctionType signature = op.getSignature();
  Extents sums = extentsOf(op.getSumsType().value_or(signature.getResult(0)));
  // An epilogue takes the inputs after these two, and the result.
  Contraction contraction{
      getInput(op, 0, sizes), getInput(op, 1, sizes), sizes.encode(sums),
      op.getEpilogue() ? signature.getNumInputs() - 2 + 1 : 0};
  if (coding)
    addCoding(coding, contraction);
  return contraction;
}

static ConvolutionSpec getConvolution(sched::PrimitiveOp op,
                                      sched::ConvolutionAttr attr,
                                      SizeEncoder &sizes) {
  ConvolutionSpec spec{.contraction =
                           getContraction(op, attr.getCoding(), sizes),
                       .groups = attr.getGroups(),
                       .isTransposed = attr.getTransposed(),
                       .isExact = attr.getExact()};
  for (int64_t i : llvm::seq(attr.getStrides().size()))
    spec.windows.push_back({attr.getStrides()[i], attr.getDilations()[i],
                            sizes.encode(attr.getPadBefore()[i]),
                            sizes.encode(attr.getPadAfter()[i])});
  return spec;
}

static AttentionSpec getAttention(sched::PrimitiveOp op,
                                  sched::AttentionAttr attr,
                                  const SymbolTable &symbols,
                                  SizeEncoder &sizes) {
  // The result stands in for the sums among an epilogue's arguments.
  auto countOperands = [&](FlatSymbolRefAttr epilogue) -> size_t {
    return epilogue ? symbols.lookup<func::FuncOp>(epilogue.getAttr())
                          .getNumArguments()
                    : 0;
  };
  ContractionInput weights{.shape = sizes.encode(attr.getWeightsShape())};
  return {.scores = {{getInput(op, 0, sizes), getInput(op, 1, sizes),
                      sizes.encode(attr.getScoresShape()),
                      countOperands(attr.getScores())},
                     false,
                     attr.getTransposeKeys(),
                     getScale(attr.getKeyScale())},
          .context = {{weights, getInput(op, 2, sizes),
                       sizes.encode(attr.getContextShape()),
                       countOperands(attr.getOutput())},
                      false,
                      attr.getTransposeValues()},
          .weightsEpilogueOperandCount = countOperands(attr.getWeights()),
          .hasMask = attr.getHasMask()};
}

PrimitiveSpec getPrimitiveSpec(sched::PrimitiveOp op,
                               const SymbolTable &symbols, SizeEncoder &sizes) {
  Extents extents = extentsOf(op.getSignature().getInput(0));
  std::vector<int64_t> input = sizes.encode(extents);
  auto getLines = [&] { return Lines{input[0], input[1], input[2]}; };
  return TypeSwitch<Attribute, PrimitiveSpec>(op.getPrimitive())
      .Case([&](sched::MatmulAttr attr) {
        return MatmulSpec{getContraction(op, attr.getCoding(), sizes),
                          attr.getTransposeLhs(), attr.getTransposeRhs(),
                          getScale(attr.getRhsScale()), attr.getHoldsBf16()};
      })
      .Case([&](sched::ConvolutionAttr attr) {
        return getConvolution(op, attr, sizes);
      })
      .Case([&](sched::AttentionAttr attr) {
        return getAttention(op, attr, symbols, sizes);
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
            sizes.encode(extents.getProduct()), sizes.encode(attr.getShape()),
            sizes.encode(attr.getStrides()),
            sizes.encode(attr.getOffset().front())};
      })
      .Case([&](sched::SuppressionAttr attr) {
        std::vector<int64_t> scores = getInput(op, 1, sizes).shape;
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
