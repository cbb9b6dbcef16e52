#include "lowering/Driver/SharingKeys.h"

#include <gtest/gtest.h>

namespace mps {
namespace {

int launchCount = 0;

template <int Factor>
void scale(void *const *operands, int64_t, int64_t) {
  ++launchCount;
  *static_cast<int *>(operands[1]) = *static_cast<int *>(operands[0]) * Factor;
}

class SharingTest : public testing::Test {
protected:
  /// Prepares the weight times 2 in the arena, and that times 2 or 3.
  std::unique_ptr<Executable> prepare(const int &weight, int factor,
                                      size_t arenaOffset) {
    Address between{Space::Arena, 0, arenaOffset};
    Program program{.kernels = {"twice", "thrice"}, .constantBytes = {4}};
    program.prepare = {
        {{Step::Kind::Kernel, 0, 1, {{Space::Weight}, between}, 1},
         {Step::Kind::Kernel, factor - 2U, 1, {between, {Space::Constant}}, 1}},
        128};
    program.results = {{ElementType::SI32}};
    program.run = {
        {{Step::Kind::Copy, 0, 4, {{Space::Constant}, {Space::Result}}, 1}}};
    Sharing sharing{pool, getSharingKeys(program, {std::to_string(weight)})};
    launchCount = 0;
    return std::make_unique<Executable>(
        program, std::vector<KernelFunction>{scale<2>, scale<3>},
        std::vector<WeightData>{{{reinterpret_cast<const char *>(&weight), 4}}},
        &sharing);
  }

  static int run(const Executable &executable) {
    std::vector<Tensor> results;
    Workspace workspace;
    executable.run({}, results, workspace);
    return *reinterpret_cast<const int *>(results[0].data());
  }

  PreparedPool pool;
};

TEST_F(SharingTest, SkipsAWholeChainWhereverItWorked) {
  auto first = prepare(5, 3, 0);
  EXPECT_EQ(launchCount, 2);
  auto second = prepare(5, 3, 64);
  EXPECT_EQ(launchCount, 0);
  EXPECT_EQ(second->getPrivateBytes(), 0U);
  first.reset();
  EXPECT_EQ(run(*second), 30);
  EXPECT_EQ(second->getPrivateBytes(), 4U);
}

TEST_F(SharingTest, TellsApartWeightsAndKernels) {
  auto first = prepare(5, 3, 0);
  EXPECT_EQ(run(*prepare(7, 3, 0)), 42);
  EXPECT_EQ(run(*prepare(5, 2, 0)), 20);
}

TEST_F(SharingTest, PreparesAgainWhatNothingHolds) {
  prepare(5, 3, 0);
  EXPECT_EQ(run(*prepare(5, 3, 0)), 30);
  EXPECT_EQ(launchCount, 2);
}

} // namespace
} // namespace mps
