#ifndef MPS_KERNELS_BASE_ELEMENTTYPE_H
#define MPS_KERNELS_BASE_ELEMENTTYPE_H

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace mps {

/// The types that a buffer can hold. One of fewer than 8 bits takes the low
/// bits of a byte, whose others are 0. Compiled models and the C API store
/// these numbers, so a new type of theirs goes right after F64.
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
  F64,
  // Only tensor files and literals have these.
  ComplexF64,
  /// A byte of unknown meaning, as ml_dtypes saves its small types.
  Opaque,
};

enum class ElementKind : uint8_t { Bool, Signed, Unsigned, Float, Opaque };

/// A row of the table of element types.
struct ElementFacts {
  ElementType type;
  /// The name that MLIR prints, such as "si32" or "i1".
  std::string_view name;
  /// These three describe one part, if the type is complex.
  ElementKind kind;
  int bitWidth;
  int fractionBits;
  /// The codes in a .npy and a .safetensors file. Empty where there is none.
  std::string_view npy, safetensors;
  /// What is written in its place where a file format lacks it, and holds each
  /// of its values exactly.
  ElementType standIn = type;
  /// The type of a complex number's parts.
  ElementType part = type;
};

/// In the order of ElementType.
std::span<const ElementFacts> getElementTable();
const ElementFacts &getFacts(ElementType type);

/// The type that has `text` in a column, such as &ElementFacts::name.
std::optional<ElementType> lookUpType(std::string_view ElementFacts::*column,
                                      std::string_view text);

std::string_view getName(ElementType type);
size_t getByteWidth(ElementType type);

/// False for the types that only tensor files and literals have.
constexpr bool isModelType(ElementType type) {
  return type <= ElementType::F64;
}
/// True for complex types too.
bool isFloat(ElementType type);
bool isComplex(ElementType type);
/// True for f8, and for integers of 2 and 4 bits.
bool isStorageOnly(ElementType type);

} // namespace mps

#endif // MPS_KERNELS_BASE_ELEMENTTYPE_H
