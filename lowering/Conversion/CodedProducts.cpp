#include "lowering/Conversion/CodedProducts.h"

#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/LinearAlgebraOps.h"
#include "dialect/IR/QuantizationOps.h"
#include "dialect/IR/ReductionOps.h"
#include "lowering/Conversion/Codes.h"

using namespace mlir;

namespace mps {

namespace {

/// A matmul or a convolution, as an input times one matrix.
class Product {
public:
  static std::optional<Product> find(Operation *op);

  Value getInput() const { return op->getOperand(0); }
  Value getResult() const { return op->getResult(0); }
  std::optional<CodedWeights>
  findWeights(function_ref<std::optional<Codes>(Operation *)> parse) const {
    return CodedWeights::find(op->getOperand(1), columnAxis, depthAxes, parse);
  }
  bool isMatmul() const { return !geometry; }

  /// `input` is lowered, and has the elements of the op's.
  Value call(LoweringBuilder &builder, Value input, const CodedWeights &weights,
             StringRef kind, int64_t inputZero = 0) const;
  /// The si32 sums of `input` less `zero`, which are of the graph, and the
  /// weights less theirs.
  Value sumIntegers(LoweringBuilder &builder, Value input, Value zero,
                    const CodedWeights &weights) const;
  /// Makes a value for each column broadcast to the result.
  Value alongColumns(LoweringBuilder &builder, Value vector) const;

private:
  Value call(LoweringBuilder &builder, Value input,
             std::pair<Value, sched::CodingAttr> weights) const;

  Operation *op = nullptr;
  std::optional<ConvolutionGeometry> geometry;
  int64_t columnAxis = 0;
  Shape depthAxes;
  /// That of the weights in the primitive's spec.
  Shape shape;
};

/// Bytes less a zero point, in si32.
struct Centered {
  Value bytes, zero;
};

} // namespace

std::optional<Product> Product::find(Operation *op) {
  Product product;
  product.op = op;
  auto matmul = dyn_cast_if_present<MatmulOp>(op);
  if (op && !matmul)
    product.geometry = findForwardGeometry(op);
  if ((!matmul && !product.geometry) ||
      !extentsOf(op->getOperand(1)).isConstant() ||
      sizeOf(product.getInput()) == 0)
    return std::nullopt;
  ArrayRef<int64_t> weights = shapeOf(op->getOperand(1));
  if (matmul) {
    product.columnAxis =
        std::ssize(weights) - (matmul.getTransposeRhs() ? 2 : 1);
    product.depthAxes = {std::ssize(weights) -
                         (matmul.getTransposeRhs() ? 1 : 2)};
    product.shape = {weights[product.columnAxis],
                     weights[product.depthAxes[0]]};
    return matmul.getTransposeLhs() ? std::nullopt : std::optional(product);
  }
  const ConvolutionGeometry &geometry = *product.geometry;
  ArrayRef<int64_t> order = geometry.weightsOrder;
  if (geometry.groups != 1 || order.size() != geometry.window.size() + 2 ||
      geometry.outputShape[geometry.dataOrder.back()] != weights[order[0]])
    return std::nullopt;
  product.columnAxis = order[0];
  product.depthAxes.assign(order.begin() + 2, order.end());
  product.depthAxes.push_back(order[1]);
  for (int64_t axis : order)
    product.shape.push_back(weights[axis]);
  return product;
}

Value Product::call(LoweringBuilder &builder, Value input,
                    std::pair<Value, sched::CodingAttr> weights) const {
  auto [operand, coding] = weights;
  Type sumType = coding.getKind() == "integer" ? Type(builder.getI32Type())
                                               : builder.getF32Type();
  if (geometry)
    return convolveCodes(builder, *geometry,
                         builder.reshape(input, extentsOf(getInput())), operand,
                         coding, sumType);
  Extent rows = floorDiv(sizeOf(input), shape[1]);
  return builder.callPrimitive(
      builder.getAttr<sched::MatmulAttr>(/*transposeLhs=*/false,
                                         /*transposeRhs=*/true,
                                         /*rhsScale=*/nullptr, coding,
                                         /*holdsBF16=*/false),
      {builder.reshape(input, {rows, shape[1]}), operand},
      getTensorType({rows, shape[0]}, sumType));
}

Value Product::call(LoweringBuilder &builder, Value input,
                    const CodedWeights &weights, StringRef kind,
                    int64_t inputZero) const {
  return builder.reshape(
      call(builder, input, weights.build(builder, kind, shape, inputZero)),
      extentsOf(getResult()));
}

Value Product::alongColumns(LoweringBuilder &builder, Value vector) const {
  Extents extents(rankOf(getResult()), 1);
  extents[geometry ? geometry->dataOrder.back() : extents.size() - 1] =
      shape[0];
  return builder.reshape(vector, extents);
}

Value Product::sumIntegers(LoweringBuilder &builder, Value input, Value zero,
                           const CodedWeights &weights) const {
  Type word = getSi32(builder.getContext());
  int64_t offset = elementTypeOf(input).isSignedInteger() ? 128 : 0;
  Value bytes = builder.get(input);
  if (offset != 0)
    bytes = builder.map(extentsOf(input), bytes,
                        [](ArrayRef<Scalar> x) { return x[0] + -128; });
  std::optional<double> known = zero ? findNumber(zero) : 0;
  if (known && *known + offset >= 0 && *known + offset <= 255)
    return call(builder, bytes, weights, "integer",
                static_cast<int64_t>(*known) + offset);

  // The zero is taken off afterwards, times what an input of ones would give.
  auto operand = weights.build(builder, "integer", shape);
  Extents extents = extentsOf(getResult());
  Value ones =
      builder.splat(geometry ? extentsOf(getInput()) : Extents{shape[1]},
                    builder.getI8IntegerAttr(1));
  Value shares = call(builder, ones, operand);
  return builder.map(extents,
                     {builder.reshape(call(builder, bytes, operand), extents),
                      geometry ? shares : alongColumns(builder, shares),
                      builder.reshape(builder.get(zero), {})},
                     [&](ArrayRef<Scalar> x) {
                       return x[0] -
                              x[1] * (x[2].to(elementTypeOf(zero)).to(word) +
                                      static_cast<double>(offset));
                     });
}

static std::optional<Codes> parseDequantize(Operation *op) {
  return isa<DequantizeOp, DequantizeLUTOp>(op) ? std::optional(Codes::of(op))
                                                : std::nullopt;
}

/// The operand `index` of the op that gives `value`, if that is an `Op`.
template <typename Op>
static Value getOperandOf(Value value, unsigned index = 0) {
  auto op = value ? value.getDefiningOp<Op>() : nullptr;
  return op ? op->getOperand(index) : Value();
}

/// The floats of which `rounded` is the form with 8 bits for each block of the
/// last axis.
static Value findBeforeRounding(Value rounded, int64_t blockDepth) {
  rounded = stripReshapes(rounded);
  Value scale = getOperandOf<MultiplyOp>(rounded, 1),
        ratio = getOperandOf<RintOp>(getOperandOf<MultiplyOp>(rounded));
  Value blocks = getOperandOf<DivideNoNanOp>(ratio),
        peak = getOperandOf<DivideOp>(scale);
  if (!blocks || !peak || getOperandOf<DivideNoNanOp>(ratio, 1) != scale ||
      findNumber(getOperandOf<DivideOp>(scale, 1)) != 127 ||
      getOperandOf<AbsoluteOp>(getOperandOf<ReductionMaxOp>(peak)) != blocks ||
      rankOf(blocks) == 0 || !elementTypeOf(blocks).isF32())
    return {};
  Extents shape = extentsOf(blocks);
  bool fits =
      std::exchange(shape.back(), 1) == blockDepth && shape == extentsOf(peak);
  return fits ? blocks : Value();
}

static Value lowerWithCodes(LoweringBuilder &builder, const Product &product) {
  // With more terms, the sum could leave si32.
  constexpr int64_t maxIntegerDepth = 1 << 15;
  std::optional<CodedWeights> weights = product.findWeights(parseDequantize);
  if (!weights)
    return {};
  const Codes &codes = weights->getCodes();
  Type type = elementTypeOf(product.getResult());
  auto input = stripReshapes(product.getInput()).getDefiningOp<DequantizeOp>();
  // A narrower type would round each factor, which integers cannot.
  if (input && elementTypeOf(input).isF32() && codes.type.isF32() &&
      elementTypeOf(input.getInput()).isInteger(8) &&
      sizeOf(input.getScale()) == 1 &&
      (!input.getZeroPoint() ||
       elementTypeOf(input.getZeroPoint()).isInteger(8)) &&
      weights->suitsIntegers() &&
      (!codes.zero || getBitWidth(elementTypeOf(codes.zero)) <= 8) &&
      weights->getDepth() <= maxIntegerDepth) {
    Value scales = weights->spread(builder, codes.scale);
    scales = builder.map(
        extentsOf(scales),
        {scales, builder.reshape(builder.get(input.getScale()), {})},
        [&](ArrayRef<Scalar> x) {
          return x[0] * x[1].to(builder.getF32Type());
        });
    Value sums = product.sumIntegers(builder, input.getInput(),
                                     input.getZeroPoint(), *weights);
    return builder.map(extentsOf(sums),
                       {sums, product.alongColumns(builder, scales)},
                       [&](ArrayRef<Scalar> x) {
                         return (x[0].to(builder.getF32Type()) * x[1]).to(type);
                       });
  }

  if (!weights->suitsFloats())
    return {};
  Value unrounded;
  if (product.isMatmul() && !codes.table && codes.type.isF32() &&
      weights->getBits() == 4 && weights->getBlockDepth() % 16 == 0)
    unrounded =
        findBeforeRounding(product.getInput(), weights->getBlockDepth());
  Value floats = builder.convertFloats(
      builder.get(unrounded ? unrounded : product.getInput()),
      builder.getF32Type());
  return builder.finishSums(product.call(builder, floats, *weights,
                                         unrounded     ? "blocks"
                                         : codes.table ? "palette"
                                                       : "affine"),
                            type);
}

static std::optional<Centered> findCentered(Value value) {
  if (!value || !elementTypeOf(value).isSignedInteger(32))
    return std::nullopt;
  Value zero = getOperandOf<SubtractOp>(value, 1),
        bytes = getOperandOf<CastOp>(zero ? getOperandOf<SubtractOp>(value)
                                          : value);
  if (!bytes || !elementTypeOf(bytes).isInteger(8) ||
      extentsOf(bytes) != extentsOf(value))
    return std::nullopt;
  // A wider zero would not have fitted the digits.
  Value narrow = zero ? getOperandOf<CastOp>(stripReshapes(zero)) : Value();
  std::optional<double> known = zero ? findNumber(zero) : 0;
  if (known ? std::abs(*known) > 255
            : !narrow || elementTypeOf(narrow) != elementTypeOf(bytes))
    return std::nullopt;
  return Centered{bytes, zero};
}

static std::optional<Codes> parseCentered(Operation *op) {
  std::optional<Centered> weights =
      isa<CastOp>(op) && elementTypeOf(op->getResult(0)).isF32()
          ? findCentered(op->getOperand(0))
          : std::nullopt;
  if (!weights)
    return std::nullopt;
  Extents counts = weights->zero ? extentsOf(weights->zero) : Extents();
  counts.insert(counts.begin(), rankOf(weights->bytes) - counts.size(), 1);
  return Codes{
      .codes = weights->bytes, .zero = weights->zero, .blockCounts = counts};
}

namespace {

/// si32(product(f32(whole / place % base), weights)) * place.
struct Digit {
  static std::optional<Digit> find(Value term);

  Operation *product;
  Value whole;
  double place, base;
};

} // namespace

std::optional<Digit> Digit::find(Value term) {
  Value sums = getOperandOf<CastOp>(getOperandOf<MultiplyOp>(term));
  Operation *product = sums ? stripReshapes(sums).getDefiningOp() : nullptr;
  if (!product || product->getNumOperands() != 2)
    return std::nullopt;
  Value digit = getOperandOf<CastOp>(stripReshapes(product->getOperand(0))),
        quotient = getOperandOf<ModuloOp>(digit);
  Value whole = getOperandOf<DivideOp>(quotient);
  if (!whole || extentsOf(sums) != extentsOf(term) ||
      extentsOf(digit) != extentsOf(whole))
    return std::nullopt;
  std::optional<double> place = findNumber(getOperandOf<MultiplyOp>(term, 1)),
                        base = findNumber(getOperandOf<ModuloOp>(digit, 1));
  if (!place || !base ||
      findNumber(getOperandOf<DivideOp>(quotient, 1)) != place)
    return std::nullopt;
  return Digit{product, whole, *place, *base};
}

/// The digits are added from the lowest up.
static Value lowerDigitSum(LoweringBuilder &builder, Value root) {
  constexpr size_t maxDigitCount = 8;
  SmallVector<Value> terms;
  Value rest = root;
  for (; rest.getDefiningOp<AddOp>() && terms.size() < maxDigitCount;
       rest = getOperandOf<AddOp>(rest))
    terms.push_back(getOperandOf<AddOp>(rest, 1));
  terms.push_back(rest);
  std::optional<Digit> lowest = Digit::find(rest);
  double place = 1;
  for (Value term : llvm::reverse(terms)) {
    std::optional<Digit> digit = Digit::find(term);
    if (!lowest || !digit || digit->place != place ||
        digit->base != lowest->base || digit->whole != lowest->whole ||
        digit->product->getName() != lowest->product->getName() ||
        digit->product->getAttrDictionary() !=
            lowest->product->getAttrDictionary() ||
        digit->product->getOperand(1) != lowest->product->getOperand(1) ||
        digit->product->getOperandTypes() != lowest->product->getOperandTypes())
      return {};
    place *= digit->base;
  }
  std::optional<Product> product = Product::find(lowest->product);
  std::optional<Centered> input = findCentered(lowest->whole);
  if (place < 256 || !product || !input ||
      (input->zero && sizeOf(input->zero) != 1) ||
      !elementTypeOf(product->getResult()).isF32())
    return {};
  std::optional<CodedWeights> weights = product->findWeights(parseCentered);
  if (!weights || !weights->suitsIntegers())
    return {};
  return builder.reshape(
      product->sumIntegers(builder, input->bytes, input->zero, *weights),
      extentsOf(root));
}

Value lowerCodedProduct(LoweringBuilder &builder, Operation *op) {
  if (isa<AddOp, MultiplyOp>(op))
    return elementTypeOf(op->getResult(0)).isSignedInteger(32)
               ? lowerDigitSum(builder, op->getResult(0))
               : Value();
  std::optional<Product> product = Product::find(op);
  return product ? lowerWithCodes(builder, *product) : Value();
}

} // namespace mps
