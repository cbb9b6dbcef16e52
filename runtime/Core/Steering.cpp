#include "runtime/Core/Steering.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace mps {

/// The element's bits, moved to the top of the word.
static uint64_t readTopBits(ElementType type, const void *element) {
  uint64_t bits = 0;
  std::memcpy(&bits, element, getByteWidth(type));
  return bits << (64 - 8 * getByteWidth(type));
}

bool readPredicate(ElementType type, const void *element) {
  return readTopBits(type, element) << (isFloat(type) ? 1 : 0) != 0;
}

static int64_t readBound(ElementType type, const void *element) {
  uint64_t bits = readTopBits(type, element);
  size_t shift = 64 - 8 * getByteWidth(type);
  if (getFacts(type).kind == ElementKind::Signed)
    return static_cast<int64_t>(bits) >> shift;
  return static_cast<int64_t>(std::min<uint64_t>(bits >> shift, INT64_MAX));
}

static LoopState startLoop(ElementType type, std::span<void *const> bounds) {
  int64_t lower = readBound(type, bounds[0]);
  int64_t upper = readBound(type, bounds[1]);
  int64_t step = readBound(type, bounds[2]);
  if (step <= 0)
    throw std::invalid_argument("'mps.for' op needs a positive step, but has " +
                                std::to_string(step));
  LoopState loop{static_cast<uint64_t>(lower), static_cast<uint64_t>(step), 0};
  if (lower < upper)
    loop.remainingTrips = (upper - loop.index - 1) / loop.step + 1;
  return loop;
}

bool steer(const Step &step, std::span<void *const> operands) {
  switch (step.kind) {
  case Step::Kind::JumpUnless:
    return !readPredicate(step.scalarType, operands[0]);
  case Step::Kind::Once:
    return std::exchange(*static_cast<bool *>(operands[0]), true);
  case Step::Kind::StartLoop:
    *static_cast<LoopState *>(operands[3]) =
        startLoop(step.scalarType, operands);
    return false;
  case Step::Kind::NextTrip: {
    auto &loop = *static_cast<LoopState *>(operands[0]);
    if (loop.remainingTrips == 0)
      return true;
    std::memcpy(operands[1], &loop.index, getByteWidth(step.scalarType));
    loop.index += loop.step;
    --loop.remainingTrips;
    return false;
  }
  default:
    return true;
  }
}

} // namespace mps
