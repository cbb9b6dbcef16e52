#include "tools/Common/Literal.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "runtime/Api/mps_cpu.h"
#include "runtime/Io/Elements.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mps {

Expected<std::vector<int64_t>> parseShape(StringRef text, bool mayBeOpen) {
  std::vector<int64_t> shape;
  if (text.empty())
    return shape;
  TensorSpec least;
  for (StringRef extent : split(text, text.contains(',') ? ',' : 'x')) {
    bool isOpen = mayBeOpen && extent.trim() == "?";
    int64_t &number = least.shape.emplace_back(1);
    if (!isOpen && !to_integer(extent.trim(), number, 10))
      return makeInputError("'" + text + "' is not a shape such as 2x3");
    shape.push_back(isOpen ? MPS_DYNAMIC : number);
  }
  if (Error error = catchIntoError([&] { least.checkLimits(); }))
    return error;
  return shape;
}

/// Reads "1", "2j" or "1-2j".
static std::optional<ComplexNumber> parseNumber(StringRef text) {
  Number real = 0;
  Number imaginary = 0;
  if (!text.consume_back("j"))
    return to_float(text, real) ? std::optional(ComplexNumber(real))
                                : std::nullopt;
  if (!text.empty() && to_float(text, imaginary))
    return ComplexNumber(0, imaginary);
  for (size_t sign = 1; sign < text.size(); ++sign)
    if (is_contained({'+', '-'}, text[sign]) &&
        to_float(text.take_front(sign), real) &&
        to_float(text.drop_front(sign), imaginary))
      return ComplexNumber(real, imaginary);
  return std::nullopt;
}

static Expected<ComplexNumber> parseElement(StringRef text, ElementType type) {
  if (type == ElementType::Bool && (text == "true" || text == "false"))
    return ComplexNumber(text == "true");
  std::optional<ComplexNumber> value = parseNumber(text);
  if (!value)
    return makeInputError("'" + text + "' is not a number");
  // A float is read as Python reads it, to the nearest double first.
  bool fits = canHold(ElementType::ComplexF64, *value);
  if (isFloat(type))
    value = std::complex<double>(*value);
  if (!fits || !canHold(type, *value))
    return makeInputError("the value " + text + " does not fit " +
                          getName(type));
  return *value;
}

/// Takes MLIR's names. Signless integers other than i1 count as signed.
static std::optional<ElementType> parseType(StringRef name) {
  std::optional<ElementType> type = lookUpType(
      &ElementFacts::name,
      (name.starts_with("i") && name != "i1" ? "s" : "") + name.str());
  return type == ElementType::Opaque ? std::nullopt : type;
}

Expected<Tensor> parseLiteral(StringRef text) {
  auto [typeText, valueText] = text.split('=');
  size_t lastCross = typeText.split("complex").first.rfind('x');
  bool isScalar = lastCross == StringRef::npos;
  std::optional<ElementType> type =
      parseType(isScalar ? typeText : typeText.substr(lastCross + 1));
  if (!type || !text.contains('='))
    return makeInputError("expected @FILE.npy, or a literal such as "
                          "2x2xf32=1,2,3,4 or 4xf16=0.5");
  Expected<std::vector<int64_t>> shape =
      parseShape(isScalar ? "" : typeText.take_front(lastCross));
  if (!shape)
    return shape.takeError();

  SmallVector<StringRef> items;
  SplitString(valueText, items, ", \t\r\n[]");
  size_t count = product_of(*shape);
  if (items.size() != count && items.size() != 1)
    return makeInputError(typeText + " needs " + Twine(count) +
                          " values or one for all, but has " +
                          Twine(items.size()));
  std::vector<ComplexNumber> values;
  for (StringRef item : items)
    if (Error error = parseElement(item, *type).moveInto(values.emplace_back()))
      return error;
  Tensor tensor({*type, *shape});
  for (size_t i = 0; i < count; ++i)
    setElement(tensor, i, values[values.size() == 1 ? 0 : i]);
  return tensor;
}

} // namespace mps
