// How a Grid's elements are laid out as bytes.

#include "dialect/Reference/Grid.h"

#include "llvm/ADT/APFloat.h"

using namespace mlir;

namespace mps {

/// NaN payloads travel in the top of a double's significand, untouched.
static double decodeF32(uint32_t bits) {
  auto value = std::bit_cast<float>(bits);
  if (!std::isnan(value))
    return value;
  return std::bit_cast<double>(uint64_t{bits >> 31} << 63 | 0x7ffULL << 52 |
                               uint64_t{bits & 0x7fffff} << 29);
}

static uint32_t encodeF32(double value) {
  if (!std::isnan(value))
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  auto bits = std::bit_cast<uint64_t>(value);
  return bits >> 63 << 31 | 0xffU << 23 | (bits >> 29 & 0x7fffff);
}

static double decodeFloat(uint64_t bits, FloatType type) {
  if (type.isF32())
    return decodeF32(bits);
  if (type.isF64())
    return std::bit_cast<double>(bits);
  // Large weights are mostly normal numbers of f16, whose fields need only
  // move.
  if (uint64_t exponent = bits >> 10 & 0x1F;
      exponent != 0 && exponent != 0x1F && type.isF16())
    return std::bit_cast<double>(
        bits >> 15 << 63 | (exponent + 1023 - 15) << 52 | (bits & 0x3FF) << 42);
  return APFloat(type.getFloatSemantics(), APInt(type.getWidth(), bits))
      .convertToDouble();
}

static uint64_t encodeFloat(double number, FloatType type) {
  if (type.isF32())
    return encodeF32(number);
  if (type.isF64())
    return std::bit_cast<uint64_t>(number);
  APFloat value(number);
  bool isInexact = false;
  value.convert(type.getFloatSemantics(), APFloat::rmNearestTiesToEven,
                &isInexact);
  return value.bitcastToAPInt().getZExtValue();
}

Grid Grid::fromBytes(Type tensorType, ArrayRef<char> bytes) {
  Grid grid(tensorType);
  Type type = getPartType(grid.getElementType());
  unsigned width = type.getIntOrFloatBitWidth();
  size_t count = grid.reals ? grid.reals->size() : grid.integers->size();
  size_t byteWidth = llvm::divideCeil(width, 8);
  bool isPacked = bytes.size() < count;
  auto floatType = dyn_cast<FloatType>(type);
  shareTasks(static_cast<int64_t>(count), 10, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      uint64_t bits = 0;
      if (isPacked)
        bits = static_cast<uint8_t>(bytes[i * width / 8]) >> (i * width % 8);
      else
        std::memcpy(&bits, &bytes[i * byteWidth], byteWidth);
      if (grid.reals)
        (*grid.reals)[i] = decodeFloat(bits, floatType);
      else
        (*grid.integers)[i] = Element(bits).to(type).getBits();
    }
  });
  return grid;
}

void Grid::toBytes(MutableArrayRef<char> bytes) const {
  Type part = getPartType(getElementType());
  unsigned width = part.getIntOrFloatBitWidth();
  size_t byteWidth = llvm::divideCeil(width, 8);
  for (size_t i = 0; i < bytes.size() / byteWidth; ++i) {
    uint64_t bits =
        reals ? encodeFloat((*reals)[i], cast<FloatType>(part))
              : (*integers)[i] & llvm::maskTrailingOnes<uint64_t>(width);
    std::memcpy(&bytes[i * byteWidth], &bits, byteWidth);
  }
}

} // namespace mps
