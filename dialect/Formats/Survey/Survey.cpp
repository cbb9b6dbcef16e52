#include "dialect/Formats/Survey/Survey.h"

#include "dialect/Formats/Survey/Aliases.h"
#include "dialect/Formats/Survey/ModelOps.h"
#include "dialect/IR/ShapeRules.h"
#include "dialect/Support/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace mps {

std::optional<uint64_t> getStorageBytes(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || !tensor.hasStaticShape() ||
      !fitsElementLimit(tensor.getShape()))
    return std::nullopt;
  Type element = tensor.getElementType();
  uint64_t count = tensor.getNumElements();
  if (auto complex = dyn_cast<ComplexType>(element)) {
    element = complex.getElementType();
    count *= 2;
  }
  if (!element.isIntOrIndexOrFloat())
    return std::nullopt;
  unsigned width = element.isIndex() ? 64 : element.getIntOrFloatBitWidth();
  return llvm::SaturatingMultiply<uint64_t>(count, llvm::divideCeil(width, 8));
}

void Survey::noteFunction(DictionaryAttr attributes) {
  auto name = attributes.getAs<StringAttr>("sym_name");
  auto type = attributes.getAs<TypeAttr>("function_type");
  if (name && type && isa<FunctionType>(type.getValue()))
    functions.push_back(
        {name.str(), cast<FunctionType>(type.getValue()), attributes});
}

void Survey::noteOp(StringRef name) {
  name = resolveOpAlias(name);
  if (++size.opCounts[name.str()] == 1 && !lookupModelOp(name, context))
    noteUnsupported("ops", name);
}

/// True for the small floats that Apple's graphs may have and ours cannot.
static bool isUnimplementedElement(Type type) {
  return type.isFloat() && type.getIntOrFloatBitWidth() <= 8 &&
         !isDialectElement(type);
}

void Survey::noteType(Type type) {
  if (auto tensor = dyn_cast<TensorType>(type)) {
    type = tensor.getElementType();
    if (isUnimplementedElement(type))
      noteUnsupported("element types", llvm::formatv("{0}", type));
  }
  if (isa<OpaqueType>(type))
    noteUnsupported("types", llvm::formatv("{0}", type));
}

void Survey::noteDialectAttribute(StringRef text) {
  std::string name =
      "mps." + text.take_while([](char letter) {
                     return llvm::isAlnum(letter) || letter == '_';
                   })
                   .str();
  if (!AbstractAttribute::lookup(name, context))
    noteUnsupported("attributes", "#" + name);
}

void Survey::noteWeight(Type type) {
  ++size.weightCount;
  size.weightBytes =
      llvm::SaturatingAdd(size.weightBytes, getStorageBytes(type).value_or(0));
}

void Survey::noteInlineConstant(uint64_t byteCount) {
  size.inlineConstantBytes += byteCount;
}

void Survey::noteUnsupported(StringRef category, const Twine &item) {
  unsupported[category.str()].insert(item.str());
}

llvm::Error Survey::checkSupported() const {
  if (unsupported.empty())
    return llvm::Error::success();
  std::string message = "the model uses what is not supported";
  for (const auto &[category, items] : unsupported)
    message += "\n  " + category + ": " + llvm::join(items, ", ");
  if (size.opCounts.contains("mpsx.ane"))
    message +=
        "\n  it was specialized for the Neural Engine; use the portable graph";
  return makeUnsupportedError(message);
}

} // namespace mps
