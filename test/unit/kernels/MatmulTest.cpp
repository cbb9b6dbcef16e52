#include "kernels/Base/Layout.h"
#include "kernels/Base/PrivateMemory.h"
#include "kernels/Registry/Registry.h"
#include "test/unit/kernels/Harness.h"

#include <cmath>
#include <random>

using namespace mps;
using namespace mps::test;

namespace {

struct Matmul {
  int64_t rows, depth, columns;
  Shape lhsBatch, rhsBatch;
  bool transposeLhs = false, transposeRhs = false;
};

} // namespace

static Shape appendMatrix(Shape batch, int64_t row, int64_t column,
                          bool isTransposed) {
  batch.push_back(isTransposed ? column : row);
  batch.push_back(isTransposed ? row : column);
  return batch;
}

static Shape getResultBatch(const Matmul &op) {
  Shape batch = op.lhsBatch;
  for (size_t i = 0; i < batch.size(); ++i)
    batch[i] = std::max(batch[i], op.rhsBatch[i]);
  return batch;
}

static MatmulSpec toSpec(const Matmul &op) {
  return {makeContraction(
              appendMatrix(op.lhsBatch, op.rows, op.depth, op.transposeLhs),
              appendMatrix(op.rhsBatch, op.depth, op.columns, op.transposeRhs),
              appendMatrix(getResultBatch(op), op.rows, op.columns, false)),
          op.transposeLhs, op.transposeRhs};
}

static Floats multiplyPlainly(const Matmul &op, const Floats &lhs,
                              const Floats &rhs) {
  Shape batch = getResultBatch(op);
  Floats result;
  for (int64_t b = 0; b < multiplyAll(batch); ++b) {
    Shape index = unflatten(b, batch);
    const float *left = &lhs[flatten(index, op.lhsBatch) * op.rows * op.depth];
    const float *right =
        &rhs[flatten(index, op.rhsBatch) * op.depth * op.columns];
    for (int64_t i = 0; i < op.rows; ++i)
      for (int64_t j = 0; j < op.columns; ++j) {
        float &sum = result.emplace_back();
        for (int64_t k = 0; k < op.depth; ++k)
          sum += left[op.transposeLhs ? k * op.rows + i : i * op.depth + k] *
                 right[op.transposeRhs ? j * op.depth + k : k * op.columns + j];
      }
  }
  return result;
}

static void checkEachTransposition(Matmul op) {
  for (int choice = 0; choice < 4; ++choice) {
    op.transposeLhs = (choice & 1) != 0;
    op.transposeRhs = (choice & 2) != 0;
    MatmulSpec spec = toSpec(op);
    Floats lhs = smallIntegers(spec.contraction.input.shape, 1);
    Floats rhs = smallIntegers(spec.contraction.weights.shape, 2);
    expectResult(spec, {lhs, rhs}, multiplyPlainly(op, lhs, rhs));
  }
}

TEST(Matmul, OddSizes) {
  for (int64_t rows : {1, 2, 7, 67})
    for (int64_t depth : {1, 3, 16, 131})
      for (int64_t columns : {1, 5, 64, 97})
        checkEachTransposition({rows, depth, columns});
}

TEST(Matmul, SeveralCacheBlocks) {
  checkEachTransposition({1, 896, 1217});
  checkEachTransposition({33, 2500, 130});
  checkEachTransposition({3001, 32, 40});
}

TEST(Matmul, BatchesBroadcastFromEitherSide) {
  std::mt19937 random(7);
  auto pick = [&](const Shape &options) {
    return options[random() % options.size()];
  };
  for (int trial = 0; trial < 120; ++trial) {
    Matmul op{pick({1, 3, 20}), pick({1, 4, 35}), pick({1, 6, 33})};
    for (int64_t axes = pick({1, 2, 3, 4}); axes > 0; --axes) {
      int64_t extent = pick({2, 3});
      op.lhsBatch.push_back(pick({1, extent, extent}));
      op.rhsBatch.push_back(pick({1, extent, extent}));
    }
    checkEachTransposition(op);
  }
}

TEST(Matmul, MoreBatchAxesThanOneDnnTakes) {
  checkEachTransposition({2,
                          3,
                          2,
                          {2, 1, 2, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1},
                          {1, 2, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2}});
}

TEST(Matmul, LongSumsAreExact) {
  constexpr int64_t depth = 32767;
  Floats ones(depth * 2 * 16, 1);
  expectResult(toSpec({16, depth, 16, {2}, {2}}), {ones, ones},
               Floats(size_t{2} * 16 * 16, depth));
}

TEST(Matmul, DeterministicBitsAreTheSameEverywhere) {
  for (const Matmul &op :
       std::vector<Matmul>{{1, 1100, 333},
                           {77, 530, 70},
                           {300, 70, 1},
                           {9, 33, 50, {3}, {3}, true, true}}) {
    MatmulSpec spec = toSpec(op);
    expectSameBits(spec, {fractions(spec.contraction.input.shape, 1),
                          fractions(spec.contraction.weights.shape, 2)});
  }
}

/// Each case is c + a * b, where rounding to f64 first would give another f32.
TEST(Matmul, EmulatedFmaRoundsOnce) {
  MatmulSpec spec = toSpec({1, 2, 1});
  CodeLimits limits{InstructionSet::Baseline, /*isDeterministic=*/true};
  constexpr float infinity = std::numeric_limits<float>::infinity();
  for (auto [a, b, c] : std::vector<std::array<float, 3>>{
           {0x1.001p0F, 0x1.001p0F, 0x1p-80F},
           {0x1.001p0F, 0x1.003p0F, -0x1p-80F},
           {-0x1.001p0F, 0x1.001p0F, -0x1p-80F},
           {0x1.000002p-75F, 0x1.fffffcp-76F, 0x1.fffffcp-127F},
           {infinity, 2, 1}})
    EXPECT_EQ(runPrimitive(spec, {{c, a}, {1, b}}, limits)[0],
              std::fma(a, b, c));
}

TEST(Matmul, WidensEveryHalf) {
  // Each is the sum of one weight times 1.
  std::vector<uint16_t> halves(1 << 16);
  std::iota(halves.begin(), halves.end(), 0);
  MatmulSpec spec = toSpec({1, 1, std::ssize(halves)});
  spec.contraction.weights.type = ElementType::F16;
  for (int index = 0; index < Route::count; ++index) {
    Route route(index);
    std::unique_ptr<Primitive> primitive = createPrimitive(spec, route.limits);
    PrivateMemory scratch(primitive->getScratchBytes());
    Floats one = {1}, result(halves.size());
    primitive->run(
        std::vector<void *>{one.data(), halves.data(), result.data()},
        scratch.data());
    for (int bits : halves) {
      int exponent = bits >> 10 & 31, fraction = bits & 1023;
      double size = exponent == 0 ? std::ldexp(fraction, -24)
                                  : std::ldexp(fraction + 1024, exponent - 25);
      if (exponent == 31 && fraction != 0)
        ASSERT_TRUE(std::isnan(result[bits]));
      else
        ASSERT_EQ(result[bits],
                  (bits >> 15 ? -1 : 1) * (exponent == 31 ? HUGE_VAL : size));
    }
  }
}

TEST(Matmul, ModelShapesGetTunedCode) {
  for (Matmul op : std::vector<Matmul>{{1, 896, 4864},
                                       {64, 2048, 8192},
                                       {204800, 32, 128},
                                       {128, 64, 128, {2, 12}, {2, 12}},
                                       {1, 64, 512, {2, 7}, {2, 1}},
                                       {64, 64, 64, {1, 8}, {4, 8}}})
    for (int choice = 0; choice < 8; ++choice) {
      op.transposeLhs = (choice & 1) != 0;
      op.transposeRhs = (choice & 2) != 0;
      MatmulSpec spec = toSpec(op);
      spec.contraction.weights.isPacked = (choice & 4) != 0;
      expectTunedCode(spec);
    }
}

TEST(Matmul, SumsOfNothingAreZero) {
  MatmulSpec spec{makeContraction({2, 0}, {0, 5}, {2, 5})};
  EXPECT_EQ(runPrimitive(spec, {Floats(), Floats()}), Floats(10, 0));
}

TEST(Matmul, RejectsBadSpecs) {
  for (const Contraction &contraction : {
           makeContraction({2, 3}, {4, 5}, {2, 5}),
           makeContraction({2, 2, 3}, {3, 3, 5}, {3, 2, 5}),
           makeContraction({2, 2, 3}, {3, 5}, {2, 2, 5}),

           Contraction{{ElementType::F16, {2, 3}}, {.shape = {3, 5}}, {2, 5}},
       })
    EXPECT_THROW(createPrimitive(MatmulSpec{contraction}), std::domain_error);
}
