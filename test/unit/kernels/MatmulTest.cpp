#include "kernels/Layout.h"
#include "test/unit/kernels/Harness.h"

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

static PrimitiveSpec toSpec(const Matmul &op) {
  PrimitiveSpec spec = makeSpec(
      "onednn.matmul",
      {appendMatrix(op.lhsBatch, op.rows, op.depth, op.transposeLhs),
       appendMatrix(op.rhsBatch, op.depth, op.columns, op.transposeRhs),
       appendMatrix(getResultBatch(op), op.rows, op.columns, false)});
  spec.parameters = {{"transpose_lhs", {op.transposeLhs}},
                     {"transpose_rhs", {op.transposeRhs}}};
  return spec;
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
    PrimitiveSpec spec = toSpec(op);
    Floats lhs = smallIntegers(spec.operands[0].shape, 1);
    Floats rhs = smallIntegers(spec.operands[1].shape, 2);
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
      PrimitiveSpec spec = toSpec(op);
      spec.operands[1].isPacked = (choice & 4) != 0;
      expectTunedCode(spec);
    }
}

TEST(Matmul, RejectsBadSpecs) {
  for (const PrimitiveSpec &spec : {
           makeSpec("onednn.matmul", {{2, 3}, {4, 5}, {2, 5}}),
           makeSpec("onednn.matmul", {{2, 2, 3}, {3, 3, 5}, {3, 2, 5}}),
           makeSpec("onednn.matmul", {{2, 2, 3}, {3, 5}, {2, 2, 5}}),
           makeSpec("onednn.matmul", {{2, 0}, {0, 5}, {2, 5}}),
           makeSpec("onednn.matmul", {{2, 3}, {3, 5}}),
           makeSpec("onednn.product", {{2, 3}, {3, 5}, {2, 5}}),
       })
    EXPECT_THROW(createPrimitive(spec), std::invalid_argument);
}
