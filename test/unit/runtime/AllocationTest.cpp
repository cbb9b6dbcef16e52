#include "runtime/Core/Workspace.h"

#include <algorithm>
#include <cstdlib>
#include <gtest/gtest.h>

namespace mps {
namespace {

/// Exits with 0 if `access` comes through. The switch is read only once, so
/// each test needs a process of its own.
void runGuarded(void (*access)(volatile std::byte *)) {
  setenv("MPS_GUARD_PAGES", "1", 1);
  {
    Buffer buffer(12);
    access(buffer.data());
  }
  std::_Exit(0);
}

class GuardPagesDeathTest : public testing::Test {
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_F(GuardPagesDeathTest, AllowAllOfABufferAndNoMore) {
  using Bytes = volatile std::byte *;
  EXPECT_EXIT(runGuarded([](Bytes bytes) { bytes[0] = bytes[11]; }),
              testing::ExitedWithCode(0), "");
  EXPECT_DEATH(runGuarded([](Bytes bytes) { bytes[0] = bytes[12]; }), "");
  EXPECT_DEATH(runGuarded([](Bytes bytes) { bytes[-1] = std::byte{0}; }), "");
}

void exitIfPoisonedForEachRun() {
  setenv("MPS_GUARD_PAGES", "1", 1);
  Workspace workspace;
  for (int run = 0; run < 2; ++run) {
    workspace.reserve({.arenaBytes = 128});
    if (std::count(workspace.arena.data(), workspace.arena.data() + 128,
                   std::byte{0xFF}) != 128)
      std::_Exit(1);
    std::fill_n(workspace.arena.data(), 128, std::byte{0});
  }
  std::_Exit(0);
}

TEST_F(GuardPagesDeathTest, PoisonTheArenaForEachRun) {
  EXPECT_EXIT(exitIfPoisonedForEachRun(), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace mps
