#ifndef MPS_KERNELS_BASE_ELEMENTTYPE_H
#define MPS_KERNELS_BASE_ELEMENTTYPE_H

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mps {

/// The types that a buffer can hold. One of fewer than 8 bits takes the low
/// bits of a byte, whose others are 0.
enum class ElementType : uint8_t {
  Bool,
  SI8,
  SI16,
  SI32,
  SI64,
  UI8,
  UI16,
  UI32,
  UI64,
  F16,
  BF16,
  F32,
  ComplexF16,
  ComplexBF16,
  ComplexF32,
  SI2,
  UI2,
  SI4,
  UI4,
  F8E4M3FN,
  F8E5M2,
};

size_t getByteWidth(ElementType type);

/// The name that MLIR prints, such as "si32" or "i1".
std::string_view getName(ElementType type);
std::optional<ElementType> parseElementType(std::string_view name);

} // namespace mps

#endif // MPS_KERNELS_BASE_ELEMENTTYPE_H
