#include "runtime/Core/ArenaLayout.h"

#include <gtest/gtest.h>
#include <random>

namespace mps {
namespace {

TEST(ArenaLayout, AChainNeedsTwoSlots) {
  std::vector<ArenaSlot> slots;
  for (size_t step = 0; step < 50; ++step)
    slots.push_back({1024, step, step + 1});
  EXPECT_EQ(layOutArena(slots), 2048);
}

TEST(ArenaLayout, LiveSlotsNeverOverlap) {
  std::mt19937 random(1);
  std::vector<ArenaSlot> slots;
  for (size_t step = 0; step < 400; ++step)
    slots.push_back(
        {static_cast<int64_t>(random() % 5000), step, step + random() % 20});
  int64_t size = layOutArena(slots);

  for (const ArenaSlot &a : slots) {
    EXPECT_EQ(a.offset % 64, 0);
    EXPECT_LE(a.offset + a.bytes, size);
    for (const ArenaSlot &b : slots)
      if (a.firstUse < b.firstUse && b.firstUse <= a.lastUse)
        EXPECT_TRUE(a.offset + a.bytes <= b.offset ||
                    b.offset + b.bytes <= a.offset);
  }
}

} // namespace
} // namespace mps
