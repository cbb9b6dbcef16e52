#include "tools/Common/Running/Comparison.h"
#include "tools/Common/Literal.h"

#include <gmock/gmock.h>

namespace mps::test {
namespace {

Comparison check(llvm::StringRef got, llvm::StringRef want,
                 Tolerance tolerance = {}) {
  return compare(llvm::cantFail(parseLiteral(got)).view(),
                 llvm::cantFail(parseLiteral(want)).view(), tolerance);
}

TEST(Comparison, TheBoundScalesWithTheExpectedValue) {
  Tolerance tolerance{.absolute = 1, .relative = 0.5};
  EXPECT_TRUE(check("f32=7", "f32=4", tolerance).passed());
  EXPECT_FALSE(check("f32=7.25", "f32=4", tolerance).passed());
  EXPECT_TRUE(check("f32=4", "f32=7.25", tolerance).passed());
}

TEST(Comparison, NonFiniteValuesMustMatchInPlace) {
  Tolerance loose{.absolute = 1e30, .relative = 1e30};
  EXPECT_TRUE(check("3xf16=nan,inf,-inf", "3xf32=nan,inf,-inf").passed());
  EXPECT_EQ(
      check("4xf32=nan,1,inf,1", "4xf32=1,nan,-inf,inf", loose).mismatchCount,
      4U);
}

TEST(Comparison, IntegersAreExactByDefault) {
  Tolerance exact = Tolerance::getDefault(ElementType::SI64);
  EXPECT_FALSE(
      check("si64=9007199254740993", "si64=9007199254740992", exact).passed());
}

TEST(Comparison, ShapesMustAgree) {
  EXPECT_FALSE(check("2x1xf32=1", "2xf32=1").passed());
}

TEST(Comparison, FindsTheWorstElement) {
  Comparison result = check("2x3xf32=0,1,0,0,0,-5", "2x3xf32=0");
  EXPECT_EQ(result.mismatchCount, 2U);
  EXPECT_EQ(result.maxAbsoluteError, 5);
  ASSERT_TRUE(result.worst);
  EXPECT_THAT(result.worst->position, testing::ElementsAre(1, 2));
}

TEST(Comparison, ANamedToleranceOverridesTheGeneralOne) {
  ToleranceOptions options{.absolute = {{"", 0.5}, {"y", 0.25}}};
  EXPECT_EQ(options.getTolerance("x", ElementType::F32).absolute, 0.5);
  EXPECT_EQ(options.getTolerance("y", ElementType::F32).absolute, 0.25);
}

} // namespace
} // namespace mps::test
