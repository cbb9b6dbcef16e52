#include "kernels/Base/ElementType.h"

#include <algorithm>
#include <array>

namespace mps {

/// NumPy's "V2" and "f1" are codes of ml_dtypes, and NumPy cannot read "f1".
static constexpr auto table = [] {
  using enum ElementType;
  constexpr auto si = ElementKind::Signed, ui = ElementKind::Unsigned,
                 fp = ElementKind::Float;
  return std::to_array<ElementFacts>({
      {Bool, "i1", ElementKind::Bool, 1, 0, "b1", "BOOL"},
      {SI8, "si8", si, 8, 0, "i1", "I8"},
      {SI16, "si16", si, 16, 0, "i2", "I16"},
      {SI32, "si32", si, 32, 0, "i4", "I32"},
      {SI64, "si64", si, 64, 0, "i8", "I64"},
      {UI8, "ui8", ui, 8, 0, "u1", "U8"},
      {UI16, "ui16", ui, 16, 0, "u2", "U16"},
      {UI32, "ui32", ui, 32, 0, "u4", "U32"},
      {UI64, "ui64", ui, 64, 0, "u8", "U64"},
      {F16, "f16", fp, 16, 10, "f2", "F16"},
      {BF16, "bf16", fp, 16, 7, "V2", "BF16"},
      {F32, "f32", fp, 32, 23, "f4", "F32"},
      {ComplexF16, "complex<f16>", fp, 16, 10, "", "", ComplexF32, F16},
      {ComplexBF16, "complex<bf16>", fp, 16, 7, "", "", ComplexF32, BF16},
      {ComplexF32, "complex<f32>", fp, 32, 23, "c8", "C64", ComplexF32, F32},
      {SI2, "si2", si, 2, 0, "", "", SI8},
      {UI2, "ui2", ui, 2, 0, "", "", UI8},
      {SI4, "si4", si, 4, 0, "", "", SI8},
      {UI4, "ui4", ui, 4, 0, "", "", UI8},
      {F8E4M3FN, "f8E4M3FN", fp, 8, 3, "", "F8_E4M3", F32},
      {F8E5M2, "f8E5M2", fp, 8, 2, "f1", "F8_E5M2", F32},
      {F64, "f64", fp, 64, 52, "f8", "F64"},
      {ComplexF64, "complex<f64>", fp, 64, 52, "c16", "", ComplexF64, F64},
      {Opaque, "opaque", ElementKind::Opaque, 8, 0, "V1", ""},
  });
}();

static_assert(std::ranges::all_of(table, [](const ElementFacts &row) {
  return &row == &table[static_cast<size_t>(row.type)];
}));

std::span<const ElementFacts> getElementTable() { return table; }

const ElementFacts &getFacts(ElementType type) {
  return table[static_cast<size_t>(type)];
}

std::optional<ElementType> lookUpType(std::string_view ElementFacts::*column,
                                      std::string_view text) {
  const auto *row = std::ranges::find(table, text, column);
  if (row == table.end() || text.empty())
    return std::nullopt;
  return row->type;
}

std::string_view getName(ElementType type) { return getFacts(type).name; }

size_t getByteWidth(ElementType type) {
  return (getFacts(type).bitWidth + 7) / 8 * (isComplex(type) ? 2 : 1);
}

bool isFloat(ElementType type) {
  return getFacts(type).kind == ElementKind::Float;
}

bool isComplex(ElementType type) { return getFacts(type).part != type; }

bool isStorageOnly(ElementType type) {
  return getFacts(type).standIn != type && !isComplex(type);
}

} // namespace mps
