#include "runtime/Core/HalfRoutines.h"

#include <algorithm>
#include <bit>
#include <cstdint>

/// Rounds to a 16-bit float with this many fraction bits.
static _Float16 narrow(double value, int fractionBits) {
  constexpr uint64_t hiddenBit = uint64_t{1} << 52;
  auto bits = std::bit_cast<uint64_t>(value);
  uint64_t fraction = bits % hiddenBit;
  int exponent = static_cast<int>(bits >> 52 & 0x7ff);
  uint64_t infinity = 0x7fff >> fractionBits << fractionBits;

  uint64_t magnitude = 0;
  if (exponent == 0x7ff && fraction != 0) {
    magnitude = infinity | (fraction | hiddenBit / 2) >> (52 - fractionBits);
  } else {
    exponent += (1 << (14 - fractionBits)) - 1 - 1023;
    int dropped = std::min(52 - fractionBits + std::max(1 - exponent, 0), 63);
    uint64_t significand = fraction | hiddenBit;
    significand +=
        (uint64_t{1} << (dropped - 1)) - 1 + (significand >> dropped & 1);
    // The hidden bit, and any carry, go into the exponent.
    magnitude =
        std::min(infinity, (static_cast<uint64_t>(std::max(exponent - 1, 0))
                            << fractionBits) +
                               (significand >> dropped));
  }
  return std::bit_cast<_Float16>(
      static_cast<uint16_t>(bits >> 63 << 15 | magnitude));
}

// NOLINTBEGIN(readability-identifier-naming)

float __extendhfsf2(_Float16 value) {
  uint32_t bits = std::bit_cast<uint16_t>(value);
  uint32_t magnitude = bits & 0x7fff;
  if (magnitude < 0x400)
    magnitude =
        std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  else if (magnitude < 0x7c00)
    magnitude = (magnitude << 13) + ((127 - 15) << 23);
  else
    magnitude =
        magnitude << 13 | (magnitude == 0x7c00 ? 0x7f800000 : 0x7fc00000);
  return std::bit_cast<float>(bits >> 15 << 31 | magnitude);
}

double __extendhfdf2(_Float16 value) { return __extendhfsf2(value); }
_Float16 __truncsfhf2(float value) { return narrow(value, 10); }
_Float16 __truncdfhf2(double value) { return narrow(value, 10); }
_Float16 __truncsfbf2(float value) { return narrow(value, 7); }
_Float16 __truncdfbf2(double value) { return narrow(value, 7); }

// NOLINTEND(readability-identifier-naming)
