#include "tools/Common/Running/Execution.h"

#include <gmock/gmock.h>

namespace mps::test {
namespace {

/// Adds one to its only argument, and records what it found there.
struct CountingEngine : Engine {
  llvm::Error run(llvm::MutableArrayRef<Tensor> arguments,
                  std::vector<Tensor> &) override {
    std::byte &counter = *arguments[0].data();
    seen.push_back(static_cast<int>(counter));
    counter = static_cast<std::byte>(seen.back() + 1);
    return llvm::Error::success();
  }
  SetupTimes getSetupTimes() const override { return {}; }

  std::vector<int> seen;
};

TEST(Execution, EveryBenchmarkRunStartsFromTheSameState) {
  std::vector<Tensor> arguments;
  *arguments.emplace_back(TensorSpec{ElementType::UI8, {}}).data() =
      std::byte{7};
  Execution execution({.arguments = {{.name = "counter", .isState = true}}},
                      std::move(arguments));
  CountingEngine engine;
  Timing timing;
  Console console("test");
  llvm::cantFail(execution.benchmark(engine, 3, timing, console));

  EXPECT_THAT(engine.seen, testing::ElementsAre(7, 7, 7, 7));
  EXPECT_EQ(timing.runMs.size(), 3U);
  EXPECT_EQ(execution.getOutputs().at(0).name, "counter");
  EXPECT_EQ(execution.getOutputs().at(0).view.getBytes(), "\x08");
}

TEST(Timing, QuantilesInterpolate) {
  Timing timing{.runMs = {40, 10, 30, 20}};
  EXPECT_DOUBLE_EQ(timing.getRunQuantile(0), 10);
  EXPECT_DOUBLE_EQ(timing.getRunQuantile(0.5), 25);
  EXPECT_DOUBLE_EQ(timing.getRunQuantile(0.9), 37);
}

} // namespace
} // namespace mps::test
