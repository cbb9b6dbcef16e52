#include "runtime/Core/HalfRoutines.h"
#include "llvm/ADT/APFloat.h"

#include <gtest/gtest.h>

namespace mps {
namespace {

using llvm::APFloat;

uint64_t convertBits(APFloat value, const llvm::fltSemantics &to) {
  bool isInexact = false;
  value.convert(to, APFloat::rmNearestTiesToEven, &isInexact);
  return value.bitcastToAPInt().getZExtValue();
}

TEST(HalfRoutines, WidenEveryValue) {
  for (uint32_t bits = 0; bits <= 0xffff; ++bits) {
    APFloat value(APFloat::IEEEhalf(), llvm::APInt(16, bits));
    float wide = __extendhfsf2(std::bit_cast<_Float16, uint16_t>(bits));
    ASSERT_EQ(std::bit_cast<uint32_t>(wide),
              convertBits(value, APFloat::IEEEsingle()));
  }
}

/// Every tie of either type is a multiple of the step.
TEST(HalfRoutines, RoundAtAndAroundEveryTie) {
  auto getBits = [](_Float16 value) { return std::bit_cast<uint16_t>(value); };
  for (uint64_t tie = 0; tie <= UINT32_MAX; tie += 1 << 12) {
    for (int64_t offset : {-1, 0, 1}) {
      auto single = std::bit_cast<float, uint32_t>(tie + offset);
      ASSERT_EQ(getBits(__truncsfhf2(single)),
                convertBits(APFloat(single), APFloat::IEEEhalf()));
      ASSERT_EQ(getBits(__truncsfbf2(single)),
                convertBits(APFloat(single), APFloat::BFloat()));

      auto near = std::bit_cast<double>(
          std::bit_cast<uint64_t, double>(std::bit_cast<float, uint32_t>(tie)) +
          offset);
      ASSERT_EQ(getBits(__truncdfhf2(near)),
                convertBits(APFloat(near), APFloat::IEEEhalf()));
      ASSERT_EQ(getBits(__truncdfbf2(near)),
                convertBits(APFloat(near), APFloat::BFloat()));
    }
  }
}

} // namespace
} // namespace mps
