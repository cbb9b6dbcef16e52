#include "runtime/Standalone/StandIns.h"

#include <algorithm>

namespace mps::standalone {

ElementType getStandIn(ElementType type) {
  if (type == ElementType::SI2 || type == ElementType::SI4)
    return ElementType::SI8;
  if (type == ElementType::UI2 || type == ElementType::UI4)
    return ElementType::UI8;
  return type;
}

static std::byte getMask(ElementType type) {
  return type == ElementType::SI2 || type == ElementType::UI2 ? std::byte{3}
                                                              : std::byte{15};
}

static std::byte widen(std::byte bits, ElementType type) {
  std::byte mask = getMask(type);
  bool isNegative = getStandIn(type) == ElementType::SI8 && bits > mask >> 1;
  return isNegative ? bits | ~mask : bits;
}

template <typename Convert>
static Tensor convertBytes(const Tensor &source, ElementType type,
                           Convert convert) {
  Tensor result({type, source.getSpec().shape});
  std::transform(source.data(), source.data() + source.getSpec().getByteCount(),
                 result.data(), convert);
  return result;
}

void narrowFromStandIn(NamedTensor &named, ElementType type) {
  if (type == getStandIn(type) ||
      named.tensor.getSpec().type != getStandIn(type))
    return;
  std::string fault = "the input '" + named.name + "' has a value that is no " +
                      std::string(getName(type));
  named.tensor = convertBytes(named.tensor, type, [&](std::byte value) {
    require(widen(value & getMask(type), type) == value, fault);
    return value & getMask(type);
  });
}

void widenToStandIn(NamedTensor &named) {
  ElementType type = named.tensor.getSpec().type;
  if (type != getStandIn(type))
    named.tensor =
        convertBytes(named.tensor, getStandIn(type),
                     [&](std::byte bits) { return widen(bits, type); });
}

} // namespace mps::standalone
