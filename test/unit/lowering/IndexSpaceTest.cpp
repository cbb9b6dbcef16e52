#include "lowering/Schedule/IndexSpace.h"

#include <gtest/gtest.h>
#include <random>

namespace mps {
namespace {

/// Computes as the emitted code does: modulo 2^64, with unsigned division.
class Evaluator {
public:
  Evaluator(const IndexSpace &space, llvm::ArrayRef<int64_t> counters,
            llvm::ArrayRef<int64_t> symbols)
      : space(space), symbols(symbols) {
    for (auto [loop, counter] : llvm::enumerate(counters))
      known[loop] = counter;
  }

  uint64_t operator()(const IndexExpr &expr) {
    uint64_t sum = expr.constant.evaluate(symbols);
    for (const auto &[variable, coefficient] : expr.terms) {
      if (const auto &quotient = space.getQuotient(variable);
          quotient && !known.contains(variable))
        known[variable] =
            (*this)(quotient->dividend) / quotient->divisor.evaluate(symbols);
      sum += known.at(variable) * coefficient.evaluate(symbols);
    }
    return sum;
  }

private:
  const IndexSpace &space;
  llvm::ArrayRef<int64_t> symbols;
  std::map<IndexVariable, uint64_t> known;
};

int64_t evaluate(const IndexSpace &space, const IndexExpr &expr,
                 llvm::ArrayRef<int64_t> counters,
                 llvm::ArrayRef<int64_t> symbols = {}) {
  return static_cast<int64_t>(Evaluator(space, counters, symbols)(expr));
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
  Extents extents = {128};
  ASSERT_TRUE(space.splitOneLoop(extents));
  EXPECT_EQ(extents, (Extents{4, 32}));
}

TEST(IndexSpace, FormulasRemoveDivisionsToo) {
  // The form of the second does not show that it is never negative.
  Extent n = Extent::ofSymbol(0), m = Extent::ofSymbol(1) - 2;
  IndexSpace space;
  Indices loops = space.addLoops({n, m, m, 12});
  EXPECT_EQ(space.delinearize(linearize(loops, {n, m, m, 12}), {n, m * m * 12}),
            (Indices{loops[0],
                     linearize({loops[1], loops[2], loops[3]}, {m, m, 12})}));
}

TEST(IndexSpace, DividesFormulasAsFloorDoes) {
  std::mt19937 random(1);
  auto draw = [&](int64_t low, int64_t high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  Extent n = Extent::ofSymbol(0), m = Extent::ofSymbol(1);
  Extents forms = {
      1,          2, 6, n, m, n * m, 2 * n, n + 1, n + m, n - 2, floorDiv(n, 2),
      minOf(n, m)};
  auto pick = [&] { return forms[draw(0, std::ssize(forms) - 1)]; };
  for (int trial = 0; trial < 3000; ++trial) {
    IndexSpace space;
    Extents shape = {pick(), pick()};
    space.addLoop(shape[1], space.addLoop(shape[0], std::nullopt));
    IndexExpr dividend = IndexExpr::of(0) * (pick() * draw(-2, 2)) +
                         IndexExpr::of(1) * (pick() * draw(-1, 1)) +
                         pick() * draw(-1, 1);
    Extent divisor = pick();
    IndexExpr quotient = space.floorDiv(dividend, divisor);
    std::array sizes{draw(0, 7), draw(0, 7)};
    for (int64_t i = 0;
         i < shape[0].evaluate(sizes) && divisor.evaluate(sizes) > 0; ++i)
      for (int64_t j = 0; j < shape[1].evaluate(sizes); ++j)
        ASSERT_EQ(
            evaluate(space, quotient, {i, j}, sizes),
            llvm::divideFloorSigned(evaluate(space, dividend, {i, j}, sizes),
                                    divisor.evaluate(sizes)))
            << trial;
  }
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

TEST(IndexSpace, FollowsTranspositionsOfAnyDepthAndSize) {
  std::mt19937_64 random(1);
  for (auto [rows, columns] : {std::pair<int64_t, int64_t>{58, 1568},
                               {(1 << 24) - 3, (1 << 24) - 1},
                               {(int64_t{1} << 46) + 1, 3}}) {
    constexpr int depth = 40;
    IndexSpace space;
    IndexExpr offset = space.addLoops({rows * columns})[0];
    for (int i = 0; i < depth; ++i) {
      Indices cell = space.delinearize(offset, {rows, columns});
      offset = linearize({cell[1], cell[0]}, {columns, rows});
    }
    for (int trial = 0; trial < 200; ++trial) {
      auto start = static_cast<int64_t>(random() % (rows * columns));
      int64_t wanted = start;
      for (int i = 0; i < depth; ++i)
        wanted = wanted % columns * rows + wanted / columns;
      ASSERT_EQ(evaluate(space, offset, {start}), wanted);
    }
  }
}

} // namespace
} // namespace mps
