// Words of 32 bits are held in ui64, whose products then give both halves.

#include "dialect/IR/FormatRevision.h"
#include "dialect/IR/RandomOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

#include <numbers>

using namespace mlir;

namespace mps {

static Term getLow(Term x) {
  return x.apply("bitwise_and", {x.constant(UINT32_MAX)});
}
static Term shiftRight(Term x, int bits) {
  return x.apply("bitwise_right_shift", {x.constant(bits)});
}
static Term getHigh(Term x) { return shiftRight(x, 32); }
static Term operator^(Term x, Term y) { return x.apply("bitwise_xor", {y}); }

static Term getWord(GraphBuilder &builder, Value scalar) {
  return builder.get(scalar).reshape({}).cast(
      builder.getIntegerType(64, /*isSigned=*/false));
}

namespace {

struct PhiloxState {
  /// The halves of the counter, and the key, of 64 bits each.
  Term low, high, key;

  static PhiloxState read(GraphBuilder &builder, Value state) {
    auto join = [&](int64_t first) {
      auto get = [&](int64_t i) {
        return getLow(getWord(builder, builder.get(state).slice(0, i, i + 1)));
      };
      return get(first) + get(first + 1) * 0x1p32;
    };
    return {join(1), join(3), join(5)};
  }

  Term write() const {
    Terms words = {key.constant(1).reshape(1)};
    for (Term pair : {low, high, key})
      words.append({getLow(pair).reshape(1), getHigh(pair).reshape(1)});
    return concat(words, 0);
  }

  PhiloxState advance(Term amount) const {
    Term sum = low + amount;
    return {sum, high + (sum < low).cast(high.type()), key};
  }

  /// The four words of each of `count` blocks.
  std::array<Term, 4> draw(const Extent &count) const {
    // Rows keep the positions within si32.
    GraphBuilder &builder = key.getBuilder();
    Extent width = count;
    Extents shape = {1, width};
    if (!decideAtMost(count, INT32_MAX))
      shape = {ceilDiv(count, INT32_MAX), width = INT32_MAX};
    auto getIndex = [&](int64_t axis) {
      return builder.positions(shape, axis).cast(key.type());
    };
    Term offsets = (getIndex(0) * width + getIndex(1))
                       .reshape(shape[0] * width)
                       .slice(0, 0, count);

    PhiloxState at = advance(offsets);
    std::array<Term, 4> x = {getLow(at.low), getHigh(at.low), getLow(at.high),
                             getHigh(at.high)};
    for (int round : llvm::seq(10)) {
      Term first = x[0] * 0xD2511F53, second = x[2] * 0xCD9E8D57;
      x = {getHigh(second) ^ x[1] ^ getLow(key + round * double{0x9E3779B9}),
           getLow(second),
           getHigh(first) ^ x[3] ^
               getLow(getHigh(key) + round * double{0xBB67AE85}),
           getLow(first)};
    }
    return x;
  }
};

} // namespace

/// In [0, 1), in steps of 2^-bits.
static Term toUnit(Term word, int bits) {
  return shiftRight(word, 32 - bits).toF32() * std::ldexp(1.0, -bits);
}

/// In (0, 1).
static Term toOpenUnit(Term word) { return toUnit(word, 23) + 0x1p-24; }

/// Limits `x` so that it lies in [low, high) even when rounded to `type`.
static Term keepWithin(Term x, Term low, Term high, FloatType type) {
  double tiniest =
      APFloat::getSmallest(type.getFloatSemantics()).convertToDouble();
  Term gap = (high.apply("absolute") *
              std::ldexp(2.0, -static_cast<int>(type.getFPMantissaWidth())))
                 .apply("maximum", {x.constant(tiniest)});
  return x.apply("minimum", {high - gap}).apply("maximum", {low});
}

/// The inverse of the normal distribution function, to 5.3 deviations.
static Term getNormalQuantile(Term p) {
  // A minimax fit of quantile / (2p - 1), in t on [-1, 1].
  static constexpr auto coefficients = std::to_array<double>(
      {2.62871027, 2.58353949, 0.638237774, -0.801390886, 0.302347362,
       0.549735308, -0.586926579, -0.404264778, 0.773441494, 0.244693235,
       -0.757244229, -0.11435961, 0.518500566, 0.0364058018, -0.215291068,
       -0.00587893557, 0.0400183462});
  Term w = (-(4 * p * (1 - p)).apply("logarithm"))
               .apply("clamp", {p.constant(0), p.constant(16)});
  Term t = w.apply("square_root") * 0.5 - 1;
  Term sum = p.constant(0);
  for (double coefficient : llvm::reverse(coefficients))
    sum = sum * t + coefficient;
  return sum * (2 * p - 1);
}

static Term sample(GraphBuilder &builder, RandomUniformOp op, Term word, Term) {
  auto type = dyn_cast<FloatType>(elementTypeOf(op.getValues()));
  Type wide = type ? Type(builder.getF32Type()) : word.type();
  Term low = getScalar(builder, op.getMinimum(), 0, wide);
  Term high = getScalar(builder, op.getMaximum(), type ? 1 : INT32_MAX, wide);
  if (!type)
    return low + getHigh(word * (high - low + 1));
  // Apple takes a word's low 23 bits.
  Term unit = keepsFirstMeaning(op) ? toUnit(word, 24)
                                    : toUnit(getLow(word * 0x1p9), 23);
  return keepWithin(low + unit * (high - low), low, high, type);
}

static Term sample(GraphBuilder &builder, RandomNormalOp op, Term first,
                   Term second) {
  Type f32 = builder.getF32Type();
  Term p = toOpenUnit(first);
  Term standard =
      op.getSamplingMethod() == NormalSamplingMethod::INV_CDF
          ? getNormalQuantile(p)
          : (-2 * p.apply("logarithm")).apply("square_root") *
                (toUnit(second, 24) * (2 * std::numbers::pi)).apply("cos");
  return getScalar(builder, op.getMean(), 0, f32) +
         getScalar(builder, op.getDeviation(), 1, f32) * standard;
}

static Term sample(GraphBuilder &builder, RandomTruncatedNormalOp op, Term word,
                   Term) {
  Type f32 = builder.getF32Type();
  Term mean = getScalar(builder, op.getMean(), 0, f32);
  Term deviation = getScalar(builder, op.getDeviation(), 1, f32);
  Term low = getScalar(builder, op.getMinimum(), -2, f32);
  Term high = getScalar(builder, op.getMaximum(), 2, f32);
  auto getShareBelow = [&](Term x) {
    return 0.5 +
           0.5 * ((x - mean) / (deviation * std::numbers::sqrt2)).apply("erf");
  };
  Term first = getShareBelow(low);
  Term p = first + toOpenUnit(word) * (getShareBelow(high) - first);
  return keepWithin(mean + deviation * getNormalQuantile(p), low, high,
                    cast<FloatType>(elementTypeOf(op.getValues())));
}

template <typename Op>
static Terms decomposeDraw(GraphBuilder &builder, Op op) {
  PhiloxState state = PhiloxState::read(builder, op.getState());
  Extent count = sizeOf(op.getValues());
  std::array<Term, 4> words = state.draw(count);
  return {sample(builder, op, words[0], words[1]),
          state.advance(state.low.constantOf(count)).write()};
}

static Terms decomposeUniform(GraphBuilder &builder, RandomUniformOp op) {
  if (keepsFirstMeaning(op))
    return decomposeDraw(builder, op);
  PhiloxState state = PhiloxState::read(builder, op.getState());
  Extent count = sizeOf(op.getValues());
  Extent blockCount = ceilDiv(count, 4);
  Terms columns = llvm::map_to_vector(state.draw(blockCount), [&](Term words) {
    return words.reshape({blockCount, 1});
  });
  Term words = concat(columns, 1).reshape(4 * blockCount).slice(0, 0, count);
  return {sample(builder, op, words, words),
          state.advance(state.low.constantOf(blockCount)).write()};
}

static Term decomposeInit(GraphBuilder &builder, InitRandomPhiloxStateOp op) {
  Term key = getWord(builder, op.getSeeds().back());
  if (op.getSeeds().size() == 1)
    return PhiloxState{key.constant(0), key.constant(0), key}.write();
  return PhiloxState{getWord(builder, op.getSeeds()[0]),
                     getWord(builder, op.getSeeds()[1]), key}
      .write();
}

static Term decomposeUpdate(GraphBuilder &builder, UpdateRandomStateOp op) {
  return PhiloxState::read(builder, op.getState())
      .advance(getWord(builder, op.getAmount()))
      .write();
}

static Term decomposeDropout(GraphBuilder &builder, DropoutOp op) {
  Term key = getWord(builder, builder.ints(op.getSeed()));
  Term word = PhiloxState{key.constant(0), key.constant(0), key}
                  .draw(sizeOf(op))
                  .front();
  Term x = builder.get(op.getInput());
  return select(toUnit(word, 24).reshape(x.extents()) <
                    builder.widen(op.getRate()).reshape({}),
                x.constant(0), x);
}

void addRandomDecompositions(DecompositionTable &table) {
  table.add(decomposeInit);
  table.add(decomposeUpdate);
  table.add(decomposeUniform);
  table.add(decomposeDraw<RandomNormalOp>);
  table.add(decomposeDraw<RandomTruncatedNormalOp>);
  table.add(decomposeDropout);
}

} // namespace mps
