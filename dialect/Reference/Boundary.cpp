#include "dialect/Reference/Boundary.h"

using namespace mlir;

namespace mps {

double readBeyond(const Grid &grid, Index index, PaddingMode mode,
                  double fill) {
  double sign = 1;
  for (auto [position, extent] : llvm::zip(index, grid.getShape())) {
    if (extent == 0)
      return fill;
    if (position >= 0 && position < extent)
      continue;
    int64_t length = std::max<int64_t>(extent - 1, 1);
    switch (mode) {
    case PaddingMode::CONSTANT:
    case PaddingMode::ZERO:
      return fill;
    case PaddingMode::CLAMP_TO_EDGE:
      position = position < 0 ? 0 : extent - 1;
      break;
    case PaddingMode::REFLECT:
      position = llvm::mod(position, 2 * length);
      if (position >= extent)
        position = extent == 1 ? 0 : 2 * length - position;
      break;
    case PaddingMode::SYMMETRIC:
      position = llvm::mod(position, 2 * extent);
      if (position >= extent)
        position = 2 * extent - 1 - position;
      break;
    case PaddingMode::ANTI_PERIODIC:
      if (llvm::mod(position, 2 * length) >= length)
        sign = -sign;
      [[fallthrough]];
    case PaddingMode::PERIODIC:
      position = llvm::mod(position, length);
      break;
    }
  }
  return sign * grid.at(index).real();
}

} // namespace mps
