#include "runtime/Core/Walker.h"

#include <array>
#include <gtest/gtest.h>

namespace mps {
namespace {

using Kind = FlowStep::Kind;
const TensorSpec scalar{ElementType::SI64};

int64_t &valueOf(Tensor &tensor) {
  return *reinterpret_cast<int64_t *>(tensor.data());
}

/// Sums its arguments, and counts the results that it has to allocate.
struct Sum final : Runnable {
  explicit Sum(int &allocations) : allocations(allocations) {}

  void run(std::span<Tensor *const> arguments,
           std::vector<Tensor> &results) override {
    allocations += results.empty();
    fitTensors(results, {&scalar, 1});
    valueOf(results[0]) = 0;
    for (Tensor *argument : arguments)
      valueOf(results[0]) += valueOf(*argument);
  }

  int &allocations;
};

TEST(WalkerTest, ALoopReusesItsTensorsButNoneThatIsStillNamed) {
  // for (i = r0; i < r1; i += r2) (a, b) = (b, a + b), from (r0, r2).
  constexpr size_t i = 3, a = 4, b = 5, sum = 6, next = 7, result = 8;
  Routine fibonacci{{{Kind::Jump, 1, {0, 0, 2}, {i, a, b}},
                     {Kind::JumpUnlessBelow, 5, {i, 1, 2}},
                     {Kind::Segment, 0, {a, b}, {sum}},
                     {Kind::Advance, 0, {i, 1, 2}, {next}},
                     {Kind::Jump, 1, {next, b, sum}, {i, a, b}},
                     {Kind::Segment, 1, {a}, {result}},
                     {Kind::Return, 0, {result}}},
                    9};
  int inLoop = 0, inTail = 0;
  std::vector<std::unique_ptr<Runnable>> segments;
  segments.push_back(std::make_unique<Sum>(inLoop));
  segments.push_back(std::make_unique<Sum>(inTail));
  std::unique_ptr<Runnable> walker =
      createWalker({{fibonacci}}, std::move(segments));

  Tensor lower(scalar), upper(scalar), step(scalar);
  valueOf(lower) = 0;
  valueOf(upper) = 50;
  valueOf(step) = 1;
  std::vector<Tensor> results;
  for (int run = 0; run < 2; ++run) {
    walker->run(std::array{&lower, &upper, &step}, results);
    EXPECT_EQ(valueOf(results.at(0)), 12586269025);
  }
  EXPECT_EQ(inLoop, 3);
  // The last segment writes to the caller's tensor.
  EXPECT_EQ(inTail, 1);
}

} // namespace
} // namespace mps
