// The specification leaves the generators' layouts open. These are XLA's, so
// that JAX's numbers come out.

#include "dialect/Import/Draws.h"
#include "dialect/Import/StableHlo/Formulas.h"
#include "dialect/Import/StableHlo/Scope.h"

using namespace mlir;

namespace mps::stablehlo {

static Type getUnsigned(GraphBuilder &builder, unsigned width) {
  return builder.getIntegerType(width, /*isSigned=*/false);
}

static Term shiftLeft(Term x, int count) {
  return x.apply("bitwise_left_shift", x.constant(count));
}
static Term shiftRight(Term x, int count) {
  return x.apply("bitwise_right_shift", x.constant(count));
}

/// Threefry-2x32 of 20 rounds, on the halves of ui64 counters and of a key.
static std::array<Term, 2> encrypt(Term counters, Term key) {
  Type word = getUnsigned(key.getBuilder(), 32);
  Term low = key.cast(word), high = shiftRight(key, 32).cast(word);
  std::array keys = {low, high,
                     low.apply("bitwise_xor", high)
                         .apply("bitwise_xor", low.constant(0x1BD11BDA))};
  Term x = counters.cast(word) + low,
       y = shiftRight(counters, 32).cast(word) + high;
  constexpr int rotations[2][4] = {{13, 15, 26, 6}, {17, 29, 16, 24}};
  for (int group = 1; group <= 5; ++group) {
    for (int count : rotations[(group - 1) % 2]) {
      x = x + y;
      y = shiftLeft(y, count)
              .apply("bitwise_or", shiftRight(y, 32 - count))
              .apply("bitwise_xor", x);
    }
    x = x + keys[group % 3];
    y = y + keys[(group + 1) % 3] + group;
  }
  return {x, y};
}

/// These two give the next state and the bits, as ui32 or ui64.
static Terms generateThreefry(Term state, const Shape &shape, bool isWide) {
  GraphBuilder &builder = state.getBuilder();
  Term key = state.at(0), counter = state.at(1);
  Shape blocks = shape.empty() ? Shape{1} : shape;
  // Each block serves two neighbours along the first even axis, or the longest.
  auto *halved =
      llvm::find_if(blocks, [](int64_t size) { return size % 2 == 0; });
  if (halved == blocks.end())
    halved = llvm::max_element(blocks);
  int64_t axis = halved - blocks.begin(), whole = *halved;
  if (!isWide)
    *halved = (whole + 1) / 2;
  int64_t count = multiplyExtents(blocks);
  auto [x, y] = encrypt(
      (builder.range(count).castLike(state) + counter).reshape(blocks), key);
  Term next = concat({key, counter + builder.ints(count).castLike(state)}, 0);
  if (isWide)
    return {next, x.castLike(state) + shiftLeft(y.castLike(state), 32)};
  blocks[axis] *= 2;
  return {next, concat({x.unsqueeze(axis + 1), y.unsqueeze(axis + 1)}, axis + 1)
                    .reshape(blocks)
                    .slice(axis, 0, whole)};
}

static Terms generatePhilox(Term state, Term count, bool isWide) {
  GraphBuilder &builder = state.getBuilder();
  Type word = getSi32(builder.getContext());
  int64_t size = state.staticExtent(0);
  // With no room for the counter's high half, the key stands in.
  Term words = reinterpret(
      concat({state.at(1), state.at(size == 3 ? 2 : 0), state.at(0)}, 0), word);
  Term own = concat({builder.ints(1).cast(word), words}, 0);
  // Over the whole range, the op gives each word less 2^31.
  Terms drawn = builder.emit("random_uniform",
                             {own, count * (isWide ? 2 : 1),
                              own.constant(INT32_MIN), own.constant(INT32_MAX)},
                             builder.getNamedAttr("dtype", TypeAttr::get(word)),
                             {word, word});
  Term bits = (drawn[0].reshape({count * (isWide ? 2 : 1)}) + INT32_MIN)
                  .cast(getUnsigned(builder, 32)),
       counter = reinterpret(drawn[1].reshape(7).slice(0, 1, 5), state.type());
  return {concat({state.at(0), counter.slice(0, 0, size - 1)}, 0),
          isWide ? reinterpret(bits, state.type()) : bits};
}

static Terms generateBits(Instruction &op, Term shape) {
  Term state = op.input(0).ofRank(1);
  Type type = op.getResultElement(1);
  if (!state.type().isUnsignedInteger(64) ||
      (state.extent(0) != 2 && state.extent(0) != 3))
    refuse("a state other than two or three ui64");
  if (!type.isInteger())
    refuse("random bits as floats");
  bool isWide = getBitWidth(type) == 64;
  Terms results;
  if (op.getWord("rng_algorithm") != "THREE_FRY") {
    results = generatePhilox(state, shape.product(), isWide);
  } else if (std::optional<Shape> known = shape.getIntegers()) {
    getConstantType(*known, type, "the result");
    results = generateThreefry(state, *known, isWide);
  } else {
    refuseUnknown("Threefry on a dynamic shape");
  }
  return {results[0], results[1].reshape({shape})};
}

static Terms convertRng(Instruction &op) {
  op.source.builder.warn(
      "stablehlo.rng has its distribution, but not XLA's numbers");
  Term a = op.input(0), b = op.input(1);
  bool isNormal = op.getWord("rng_distribution") == "NORMAL";
  Term drawn = draw(op.builder, isNormal ? "random_normal" : "random_uniform",
                    op.input(2), static_cast<int32_t>(op.source.opCount),
                    /*isSeeded=*/false);
  if (!a.isFloat())
    refuse("integers");
  return isNormal ? drawn.castLike(a.widen()) * b.widen() + a.widen()
                  : scaleUniform(drawn, a, b);
}

void addRandom(RuleTable &table) {
  table["@stablehlo.dynamic_rng_bit_generator"] = {[](Instruction &op) {
    return generateBits(op, op.input(1).ofRank(1).toIndex());
  }};
  table["stablehlo.rng"] = {convertRng};
  table["stablehlo.rng_bit_generator"] = {[](Instruction &op) {
    return generateBits(op, op.builder.ints(op.getStaticResultShape(1)));
  }};
}

} // namespace mps::stablehlo
