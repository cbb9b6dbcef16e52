#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

/// A scale or zero point, shaped to broadcast to `x`.
static Term spread(Term parameter, Term x, int64_t axis,
                   int64_t blockSize = 0) {
  if (blockSize > 0)
    return parameter.gather(x.getBuilder().range(x.dim(axis)) / blockSize,
                            axis);
  if (parameter.rank() != 1)
    return parameter;
  return parameter.extent(0) == 1 ? parameter.squeeze(0)
                                  : parameter.along(axis, x);
}

static Term subtractZeroPoint(Term x, Term zeroPoint, int64_t axis,
                              int64_t blockSize = 0) {
  x = x.isFloat() ? x.toF32() : x.cast(getSi32(x.type().getContext()));
  return zeroPoint ? x - spread(zeroPoint.castLike(x), x, axis, blockSize) : x;
}

Term saturateTo(Type type, Term x) {
  x = x.toFloat();
  Term largest =
      x.constant(APFloat::getLargest(cast<FloatType>(type).getFloatSemantics())
                     .convertToDouble());
  return clip(x, -largest, largest).cast(type);
}

Term roundTo(Type type, Term scaled, Term zeroPoint) {
  unsigned width = getBitWidth(type);
  require(isa<IntegerType>(type) && width > 1 && width <= 32,
          "cannot quantise to this type");
  double lowest = type.isSignedInteger() ? llvm::minIntN(width) : 0;
  double highest = lowest + llvm::maxUIntN(width);
  Term rounded = scaled.toF32().apply("rint");
  if (zeroPoint)
    rounded = rounded + zeroPoint.toF32();
  return clip(rounded, rounded.constant(lowest), rounded.constant(highest))
      .cast(type);
}

static Terms convertQuantizeLinear(Node &node) {
  Term x = node.input(0), scale = node.input(1), zeroPoint = node.optional(2);
  bool saturates = node.getFlag("saturate", true);
  int64_t axis = node.getInt("axis", 1),
          blockSize = node.getInt("block_size", 0);
  Type type = node.getType(
      "output_dtype", zeroPoint
                          ? zeroPoint.type()
                          : node.builder.getIntegerType(8, /*isSigned=*/false));
  Type precision = node.getType(
      "precision", scale.isFloat() ? scale.type() : node.builder.getF32Type());
  x = x.cast(precision) / spread(scale, x, axis, blockSize).cast(precision);
  if (zeroPoint)
    zeroPoint = spread(zeroPoint, x, axis, blockSize);
  if (!isF8(type))
    return roundTo(type, x, zeroPoint);
  x = zeroPoint ? x.toF32() + zeroPoint.toF32() : x;
  return saturates ? saturateTo(type, x) : x.cast(type);
}

/// Whether mps.dequantize means the same. The compiler keeps its codes as they
/// are.
static bool suitsDequantize(Term x, Term scale, Term zero, int64_t axis,
                            int64_t blockSize) {
  auto isStatic = [](Term t) {
    return t.hasRank() && !llvm::is_contained(t.shape(), dynamic) &&
           !llvm::is_contained(t.shape(), 0);
  };
  if (!x.type().isInteger() || getBitWidth(x.type()) > 8 ||
      x.type().isInteger(1) || !x.hasRank() || !isStatic(scale) ||
      !getWideType(scale.type()).isF32() ||
      (zero && (!isStatic(zero) || zero.shape() != scale.shape() ||
                zero.type() != x.type())))
    return false;
  if (blockSize == 0 && scale.rank() <= 1 &&
      multiplyExtents(scale.shape()) == 1)
    return true;
  if (!isStatic(x))
    return false;
  if (blockSize <= 0)
    return scale.rank() == 1 && scale.extent(0) == x.extent(axis);
  Shape blocks(x.shape());
  blocks[x.normalize(axis)] /= blockSize;
  return x.extent(axis) % blockSize == 0 && scale.shape() == ArrayRef(blocks);
}

static Terms convertDequantizeLinear(Node &node) {
  Term x = node.input(0), scale = node.input(1);
  int64_t axis = node.getInt("axis", 1),
          blockSize = node.getInt("block_size", 0);
  Term zero = node.optional(2);
  Type type = node.getType("output_dtype", scale.type());
  if (!suitsDequantize(x, scale, zero, axis, blockSize))
    return (subtractZeroPoint(x, zero, axis, blockSize).toF32() *
            spread(scale, x, axis, blockSize).toF32())
        .cast(type);
  if (blockSize == 0) {
    scale = spread(scale, x, axis);
    zero = zero ? spread(zero, x, axis) : zero;
  }
  // `along` leaves out the leading axes.
  auto raise = [&](Term parameter) {
    return parameter && parameter.rank() > 0
               ? parameter.unsqueeze(
                     axesBetween(0, x.rank() - parameter.rank()))
               : parameter;
  };
  return node.builder.emit(
      "dequantize", {x, raise(scale), raise(zero), {}},
      node.builder.getNamedAttr("dtype", TypeAttr::get(type)), type);
}

Terms quantizeDynamically(Term x) {
  Type type = x.getBuilder().getIntegerType(8, /*isSigned=*/false);
  Term low = minimum(x.apply("reduction_min"), x.constant(0));
  Term span = atLeast(x.apply("reduction_max"), 0) - low;
  Term scale = select(span != 0, span / 255, 1);
  Term zeroPoint = roundTo(type, -low / scale, {});
  return {roundTo(type, x / scale, zeroPoint), scale, zeroPoint};
}

static constexpr int64_t maxExactTerms = 1 << 16;

/// An operand of an integer product, less its zero point: from -255 to 255.
static Term readFactor(Term x, Term zeroPoint, int64_t axis) {
  require(x.type().isInteger(8) && (!zeroPoint || zeroPoint.type() == x.type()),
          "needs integers of 8 bits, with zero points of their type");
  return subtractZeroPoint(x, zeroPoint, axis);
}

/// Applies a sum of products that only takes floats to integers of 9 bits, and
/// exactly. The compiler knows this form, and multiplies the bytes themselves.
/// One operand goes in digits so small that no sum of `termCount` products can
/// leave the integers that f32 holds.
static Term contractExactly(Term x, Term y, int64_t termCount,
                            function_ref<Term(Term, Term)> contract) {
  if (termCount == dynamic)
    refuseUnknown("an integer product of an unknown number of terms");
  if (termCount > maxExactTerms)
    refuse("an integer product of " + Twine(termCount) +
           " terms; the limit is " + Twine(maxExactTerms));
  int64_t base = 2;
  while (base < 256 && (2 * base - 1) * 255 * termCount <= (1 << 24))
    base *= 2;
  Term sum, weights = y.toF32();
  for (int64_t place = 1; place < 256; place *= base) {
    Term part =
        contract((x / place % base).toF32(), weights).castLike(x) * place;
    sum = sum ? sum + part : part;
  }
  return sum;
}

/// For any depth: each block of terms is so short that f32 holds its sum.
static Term multiplyInBlocks(Term a, Term b) {
  if (b.rank() == 1)
    return multiplyInBlocks(a, b.unsqueeze(1)).squeeze(-1);
  if (a.rank() == 1)
    return multiplyInBlocks(a.unsqueeze(0), b).squeeze(-2);
  constexpr int64_t blockSize = 256;
  Term count = (a.dim(-1) + (blockSize - 1)) / blockSize;
  // Depths that differ are an error, which padding them alike keeps.
  Term missing = count * blockSize - a.dim(-1);
  a = a.toF32().pad(-1, 0, missing).reshape({a.dims(0, -1), count, blockSize});
  b = b.toF32()
          .pad(-2, 0, missing)
          .reshape({b.dims(0, -2), count, blockSize, b.dim(-1)});
  return matmul(a.moveAxis(-2, -3), b)
      .cast(getSi32(a.type().getContext()))
      .sum(-3)
      .squeeze(-3);
}

Term multiplyIntegers(Term a, Term aZero, Term b, Term bZero) {
  int64_t depth = std::max(a.extent(-1), b.extent(b.rank() == 1 ? 0 : -2));
  a = readFactor(a, aZero, -2);
  b = readFactor(b, bZero, -1);
  if (depth == dynamic || depth > maxExactTerms)
    return multiplyInBlocks(a, b);
  return contractExactly(a, b, depth,
                         [](Term x, Term y) { return multiplyMatrices(x, y); });
}

static Term convolveIntegers(Node &node, Term x, Term xZero, Term weights,
                             Term weightsZero) {
  return contractExactly(
      readFactor(x, xZero, 1), readFactor(weights, weightsZero, 0),
      multiplyExtents(weights.ofRank(3, maxRank).shape().drop_front()),
      [&](Term digits, Term kernel) { return convolve(node, digits, kernel); });
}

/// The operands of both QLinear ops are x, w and y, each with its scale and
/// zero point.
static Term requantize(Node &node, Term sum, int64_t xAxis, int64_t wAxis) {
  Term factor = spread(node.input(1), sum, xAxis).toF32() *
                spread(node.input(4), sum, wAxis).toF32() /
                spread(node.input(6), sum, xAxis).toF32();
  return roundTo(node.input(7).type(), sum.toF32() * factor,
                 spread(node.input(7), sum, xAxis));
}

static Terms convertQLinearConv(Node &node) {
  Term sum = convolveIntegers(node, node.input(0), node.input(2), node.input(3),
                              node.input(5));
  if (Term bias = node.optional(8))
    sum = sum + bias.along(1, sum);
  return requantize(node, sum, 1, 1);
}

void addQuantization(ConversionTable &table) {
  table["ConvInteger"] = [](Node &node) {
    return convolveIntegers(node, node.input(0), node.optional(2),
                            node.input(1), node.optional(3));
  };
  table["DequantizeLinear"] = convertDequantizeLinear;
  table["DynamicQuantizeLinear"] = [](Node &node) {
    return quantizeDynamically(node.input(0));
  };
  table["MatMulInteger"] = [](Node &node) {
    return multiplyIntegers(node.input(0), node.optional(2), node.input(1),
                            node.optional(3));
  };
  table["QLinearConv"] = convertQLinearConv;
  table["QLinearMatMul"] = [](Node &node) {
    return requantize(node,
                      multiplyIntegers(node.input(0), node.input(2),
                                       node.input(3), node.input(5)),
                      -2, -1);
  };
  table["QuantizeLinear"] = convertQuantizeLinear;
  table["com.microsoft::DequantizeLinear"] = convertDequantizeLinear;
  table["com.microsoft::QuantizeLinear"] = convertQuantizeLinear;
}

} // namespace mps::onnx
