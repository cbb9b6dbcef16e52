#include "dialect/IR/Symbols.h"

#include <gtest/gtest.h>
#include <random>

namespace mps {
namespace {

/// A formula, beside what plain arithmetic gives for each pair of sizes.
struct Worked {
  static constexpr std::array<int64_t, 8> sizes = {0, 1, 2, 3, 7, 8, 31, 100};

  template <typename Compute>
  Worked(Extent form, Compute compute) : form(std::move(form)) {
    for (size_t i = 0; i < sizes.size() * sizes.size(); ++i)
      values.push_back(compute(i));
  }
  static std::array<int64_t, 2> getSymbols(size_t i) {
    return {sizes[i / sizes.size()], sizes[i % sizes.size()]};
  }

  Extent form;
  std::vector<int64_t> values;
};

Worked draw(std::mt19937 &random, int depth) {
  unsigned kind = random() % (depth == 0 ? 3 : 10);
  if (kind < 2)
    return {Extent::ofSymbol(kind),
            [&](size_t i) { return Worked::getSymbols(i)[kind]; }};
  int64_t number = static_cast<int64_t>(random() % 13) - 4;
  if (kind == 2)
    return {number, [&](size_t) { return number; }};
  Worked a = draw(random, depth - 1), b = draw(random, depth - 1);
  auto combine = [&](const Extent &form, auto apply) {
    return Worked(form,
                  [&](size_t i) { return apply(a.values[i], b.values[i]); });
  };
  int64_t divisor = std::abs(number) + 1;
  switch (kind) {
  case 3:
    return combine(a.form + b.form, std::plus());
  case 4:
    return combine(a.form - b.form, std::minus());
  case 5:
    return combine(a.form * b.form, std::multiplies());
  case 6:
    return combine(minOf(a.form, b.form),
                   [](int64_t x, int64_t y) { return std::min(x, y); });
  case 7:
    return combine(maxOf(a.form, b.form),
                   [](int64_t x, int64_t y) { return std::max(x, y); });
  case 8:
    return combine(ceilDiv(a.form, divisor), [&](int64_t x, int64_t) {
      return llvm::divideCeilSigned(x, divisor);
    });
  default:
    return combine(floorDiv(a.form, maxOf(b.form, 1)),
                   [](int64_t x, int64_t y) {
                     return llvm::divideFloorSigned(x, std::max<int64_t>(y, 1));
                   });
  }
}

TEST(Extent, SimplifyingKeepsTheValue) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    Worked worked = draw(random, 3);
    for (auto [i, value] : llvm::enumerate(worked.values))
      ASSERT_EQ(worked.form.evaluate(Worked::getSymbols(i)), value)
          << worked.form.str();
  }
}

TEST(Extent, ProvesOnlyWhatIsTrue) {
  std::mt19937 random(2);
  int proofCount = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    Worked a = draw(random, 2), b = draw(random, 2);
    if (!isProvablyAtMost(a.form, b.form))
      continue;
    ++proofCount;
    ASSERT_TRUE(llvm::all_of_zip(a.values, b.values, std::less_equal()))
        << a.form.str() << " <= " << b.form.str();
  }
  EXPECT_GT(proofCount, 500);
}

TEST(Extent, TwoRoutesToOneSizeMeet) {
  Extent n = Extent::ofSymbol(0);
  // A window of 3 with padding 1, and one of 1, both at stride 2.
  EXPECT_EQ((floorDiv(n + 2 - 3, 2) + 1).str(), ceilDiv(n, 2).str());
  EXPECT_EQ(floorDiv(floorDiv(n, 2), 4).str(), floorDiv(n, 8).str());
}

TEST(Extent, FramesOfAudioAreEstimatedAsMany) {
  // With none, the batch's stride would seem the least, and it would go last.
  Extent frames = floorDiv(Extent::ofSymbol(0) - 400, 320) + 1;
  EXPECT_GE(frames.estimate(), 8);
}

TEST(SymbolScope, WhatTheExamplesDecideBecomesACondition) {
  SymbolScope scope;
  Extent n = scope.addSymbol(5), m = scope.addSymbol(5);
  EXPECT_TRUE(decideAtMost(n, n + m));
  EXPECT_TRUE(scope.getAssumptions().empty());
  EXPECT_TRUE(requireEqual(n, m));
  EXPECT_EQ(scope.simplify(m).str(), "n0");
  EXPECT_EQ(static_cast<int64_t>(n + m), 10);
  ASSERT_EQ(scope.getAssumptions().size(), 2U);
  EXPECT_TRUE(scope.getAssumptions()[0].isRequired);
  EXPECT_FALSE(scope.getAssumptions()[1].isRequired);
}

} // namespace
} // namespace mps
