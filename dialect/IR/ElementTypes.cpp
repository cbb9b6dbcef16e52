#include "dialect/IR/ElementTypes.h"

#include "dialect/IR/Dialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace mps {

Type toMlirType(ElementType type, MLIRContext *context) {
  const ElementFacts &facts = getFacts(type);
  if (isComplex(type))
    return ComplexType::get(toMlirType(facts.part, context));
  if (facts.kind == ElementKind::Signed)
    return IntegerType::get(context, facts.bitWidth, IntegerType::Signed);
  if (facts.kind == ElementKind::Unsigned)
    return IntegerType::get(context, facts.bitWidth, IntegerType::Unsigned);
  switch (type) {
  case ElementType::Bool:
    return IntegerType::get(context, 1);
  case ElementType::F8E4M3FN:
    return Float8E4M3FNType::get(context);
  case ElementType::F8E5M2:
    return Float8E5M2Type::get(context);
  case ElementType::F16:
    return Float16Type::get(context);
  case ElementType::BF16:
    return BFloat16Type::get(context);
  case ElementType::F32:
    return Float32Type::get(context);
  case ElementType::F64:
    return Float64Type::get(context);
  default:
    return nullptr;
  }
}

static std::optional<ElementType> findModelType(Type type) {
  Type part = getPartType(type);
  if (!part.isIntOrFloat())
    return std::nullopt;
  // The width spares most rows a look-up in the context.
  auto bitWidth = static_cast<int>(part.getIntOrFloatBitWidth());
  for (const ElementFacts &row : getElementTable())
    if (row.bitWidth == bitWidth && isModelType(row.type) &&
        toMlirType(row.type, type.getContext()) == type)
      return row.type;
  return std::nullopt;
}

bool isDialectElement(Type type) { return findModelType(type).has_value(); }

ElementType toElementType(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (std::optional<ElementType> found = findModelType(element))
    return *found;
  throw std::runtime_error(
      llvm::formatv("the element type {0} is not supported", element));
}

} // namespace mps
