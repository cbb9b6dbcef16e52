#include "lowering/Schedule/IndexSpace.h"

#include <gtest/gtest.h>
#include <random>

namespace mps {
namespace {

int64_t evaluate(const IndexSpace &space, const IndexExpr &expr,
                 llvm::ArrayRef<int64_t> counters) {
  int64_t sum = expr.constant;
  for (auto [variable, coefficient] : expr.terms) {
    const auto &quotient = space.getQuotient(variable);
    sum += coefficient * (quotient
                              ? evaluate(space, quotient->dividend, counters) /
                                    quotient->divisor
                              : counters[variable]);
  }
  return sum;
}

TEST(IndexSpace, AReshapeCancelsItsInverse) {
  IndexSpace space;
  IndexExpr offset = linearize(space.addLoops({6, 35}), {6, 35});
  EXPECT_EQ(linearize(space.delinearize(offset, {7, 3, 10}), {7, 3, 10}),
            offset);
}

TEST(IndexSpace, RangesRemoveDivisions) {
  IndexSpace space;
  Indices loops = space.addLoops({4, 5, 6});
  EXPECT_EQ(space.delinearize(linearize(loops, {4, 5, 6}), {20, 6}),
            (Indices{loops[0] * 5 + loops[1], loops[2]}));
}

TEST(IndexSpace, SplitsTheLoopThatAReshapeDivides) {
  IndexSpace space;
  IndexExpr quotient = space.floorDiv(space.addLoops({128})[0], 32);
  EXPECT_EQ(space.getStride(quotient, 0), std::nullopt);
  llvm::SmallVector<int64_t> extents = {128};
  ASSERT_TRUE(space.splitOneLoop(extents));
  EXPECT_EQ(extents, (llvm::SmallVector<int64_t>{4, 32}));
}

TEST(IndexSpace, DividesAsFloorDoes) {
  std::mt19937 random(1);
  auto draw = [&](int64_t low, int64_t high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 500; ++trial) {
    IndexSpace space;
    Indices loops = space.addLoops({5, 7});
    int64_t a = draw(-12, 12), b = draw(-12, 12), c = draw(-30, 30);
    int64_t divisor = draw(1, 12);
    IndexExpr quotient =
        space.floorDiv(loops[0] * a + loops[1] * b + c, divisor);
    for (int64_t i = 0; i < 5; ++i)
      for (int64_t j = 0; j < 7; ++j)
        ASSERT_EQ(evaluate(space, quotient, {i, j}),
                  llvm::divideFloorSigned(i * a + j * b + c, divisor));
  }
}

} // namespace
} // namespace mps
