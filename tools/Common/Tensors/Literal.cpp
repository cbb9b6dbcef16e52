#include "tools/Common/Tensors/Literal.h"

#include "dialect/Support/Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mps {

Expected<std::vector<int64_t>> parseShape(StringRef text) {
  std::vector<int64_t> shape;
  if (text.empty())
    return shape;
  for (StringRef extent : split(text, text.contains(',') ? ',' : 'x'))
    if (!to_integer(extent.trim(), shape.emplace_back(), 10))
      return makeInputError("'" + text + "' is not a shape such as 2x3");
  if (Error error = getByteCount(ScalarType(), shape).takeError())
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

static Expected<ComplexNumber> parseElement(StringRef text, ScalarType type) {
  if (type.kind == ScalarType::Kind::Bool &&
      (text == "true" || text == "false"))
    return ComplexNumber(text == "true");
  std::optional<ComplexNumber> value = parseNumber(text);
  if (!value)
    return makeInputError("'" + text + "' is not a number");
  if (!type.canHold(*value))
    return makeInputError("the value " + text + " does not fit " + type.str());
  return *value;
}

Expected<Array> parseLiteral(StringRef text) {
  auto [typeText, valueText] = text.split('=');
  size_t lastCross = typeText.split("complex").first.rfind('x');
  bool isScalar = lastCross == StringRef::npos;
  std::optional<ScalarType> type =
      ScalarType::parse(isScalar ? typeText : typeText.substr(lastCross + 1));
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
  Array array(*type, *shape);
  for (size_t i = 0; i < count; ++i)
    array.set(i, values[values.size() == 1 ? 0 : i]);
  return array;
}

} // namespace mps
