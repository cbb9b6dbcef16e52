#include "test/unit/kernels/Harness.h"

#include "kernels/Registry/Registry.h"

#include <algorithm>
#include <cmath>

using namespace mps;
using namespace mps::test;

static constexpr float infinity = std::numeric_limits<float>::infinity();

static SoftmaxSpec toSpec(const Shape &shape) {
  return {{shape[0], shape[1], shape[2]}};
}

/// Compares with the textbook formula in double precision, whose infinities and
/// NaNs are the ones wanted.
static void checkRoute(const Shape &shape, const Floats &input, int index) {
  SCOPED_TRACE(testing::PrintToString(shape) + " by route " +
               std::to_string(index));
  Route route(index);
  Floats result = runPrimitive(toSpec(shape), {input}, route.limits);
  int64_t length = shape[1], inner = shape[2];
  for (int64_t row = 0; row < shape[0] * inner; ++row) {
    auto at = [&](int64_t i) {
      return (row / inner * length + i) * inner + row % inner;
    };
    double maximum = -infinity, sum = 0;
    for (int64_t i = 0; i < length; ++i)
      maximum = std::max<double>(maximum, input[at(i)]);
    for (int64_t i = 0; i < length; ++i)
      sum += std::exp(input[at(i)] - maximum);
    for (int64_t i = 0; i < length; ++i) {
      double expected = std::exp(input[at(i)] - maximum) / sum;
      if (std::isnan(expected))
        ASSERT_TRUE(std::isnan(result[at(i)])) << "row " << row;
      else
        ASSERT_NEAR(result[at(i)], expected, 1e-5 * expected) << "row " << row;
    }
  }
}

static void check(const Shape &shape, const Floats &input) {
  for (int index = 0; index < Route::count; ++index)
    checkRoute(shape, input, index);
}

TEST(Softmax, OddSizes) {
  for (int64_t outer : {1, 3})
    for (int64_t length : {1, 2, 15, 16, 67, 1000})
      for (int64_t inner : {1, 2, 17}) {
        Shape shape{outer, length, inner};
        check(shape, smallIntegers(shape, 1));
      }
}

TEST(Softmax, KeepsSubnormalResults) {
  EXPECT_EQ(runPrimitive(toSpec({1, 3, 1}), {{0, -100, -105}}),
            (Floats{1, static_cast<float>(std::exp(-100.0)), 0}));
}

TEST(Softmax, DeterministicBitsAreTheSameEverywhere) {
  for (const Shape &shape : {Shape{40, 1237, 1}, {3, 301, 83}})
    expectSameBits(toSpec(shape), {fractions(shape, 1)});
}

TEST(Softmax, LargeValuesDoNotOverflow) {
  constexpr float largest = std::numeric_limits<float>::max();
  check({4, 2, 1},
        {1000, 1001, -1000, -1001, largest, -largest, -largest, -largest});
}

TEST(Softmax, SpecialValuesAffectTheirOwnRowOnly) {
  for (float special : {std::nanf(""), infinity, -infinity})
    for (const Shape &shape : {Shape{3, 37, 1}, {2, 37, 3}, {3, 1, 2}})
      for (size_t i = 0, count = smallIntegers(shape, 1).size(); i < count;
           i += 5) {
        Floats input = smallIntegers(shape, 1);
        input[i] = special;
        check(shape, input);
      }
}

TEST(Softmax, FullyMaskedRowIsNaN) {
  Floats input{-infinity, -infinity, -infinity, 2};
  check({2, 2, 1}, input);
  check({1, 2, 2}, input);
}

TEST(Softmax, EveryAxisGetsTunedCode) {
  expectTunedCode(toSpec({1536, 128, 1}));
  expectTunedCode(toSpec({1, 21, 4096}));
}

TEST(Softmax, EmptyLinesGiveNothing) {
  EXPECT_TRUE(runPrimitive(toSpec({2, 0, 1}), {Floats()}).empty());
}
