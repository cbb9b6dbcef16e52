#include "kernels/Base/ElementType.h"

#include <array>

namespace mps {
namespace {

struct TypeFacts {
  std::string_view name;
  size_t byteWidth;
};

} // namespace

/// In the order of ElementType.
static constexpr auto typeFacts = std::to_array<TypeFacts>({
    {"i1", 1},           {"si8", 1},           {"si16", 2},
    {"si32", 4},         {"si64", 8},          {"ui8", 1},
    {"ui16", 2},         {"ui32", 4},          {"ui64", 8},
    {"f16", 2},          {"bf16", 2},          {"f32", 4},
    {"complex<f16>", 4}, {"complex<bf16>", 4}, {"complex<f32>", 8},
    {"si2", 1},          {"ui2", 1},           {"si4", 1},
    {"ui4", 1},          {"f8E4M3FN", 1},      {"f8E5M2", 1},
});

size_t getByteWidth(ElementType type) {
  return typeFacts[static_cast<size_t>(type)].byteWidth;
}

std::string_view getName(ElementType type) {
  return typeFacts[static_cast<size_t>(type)].name;
}

std::optional<ElementType> parseElementType(std::string_view name) {
  for (size_t i = 0; i < typeFacts.size(); ++i)
    if (typeFacts[i].name == name)
      return static_cast<ElementType>(i);
  return std::nullopt;
}

} // namespace mps
