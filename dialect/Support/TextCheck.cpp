#include "dialect/Support/TextCheck.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Nesting.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace mps {

/// MLIR 22 lets `index` through as an element, then asks for its bit width.
static Error checkDenseArrays(StringRef text) {
  for (StringRef token; !(token = takeToken(text)).empty();) {
    StringRef following = text;
    if (token != "array" || takeToken(following) != "<")
      continue;
    if (StringRef type = takeToken(following);
        type == "index" || type.starts_with('!'))
      return makeInputError("an array needs an integer or float type, not '" +
                            type + "'");
  }
  return Error::success();
}

/// For `%name#n` the parser makes room for n results. Each real one has a type,
/// so there are fewer than the text has bytes.
static Error checkResultNumbers(StringRef text) {
  uint64_t room = text.size();
  StringMap<uint64_t> highest;
  for (StringRef token, name; !(token = takeToken(text)).empty();
       name = token) {
    uint64_t number = 0;
    StringRef digits = token;
    if (!name.starts_with('%') || !digits.consume_front("#") ||
        digits.consumeInteger(10, number) || number <= highest[name])
      continue;
    uint64_t added = number - std::exchange(highest[name], number);
    if (added > room)
      return makeInputError("no op has the result " + name + token);
    room -= added;
  }
  return Error::success();
}

/// Of the shape at the start of `text`, such as "2x3xf32".
static uint64_t countElements(StringRef text) {
  uint64_t count = 1;
  for (StringRef token; !(token = takeToken(text)).empty();)
    for (uint64_t extent = 0; !(token = token.ltrim('x')).empty();) {
      if (token.consumeInteger(10, extent))
        return count;
      count = SaturatingMultiply(count, extent);
    }
  return count;
}

/// The parser of this op makes room for each element of its result.
static Error checkFromElements(StringRef text) {
  for (StringRef token; !(token = takeToken(text)).empty();) {
    if (token != "tensor.from_elements")
      continue;
    uint64_t operandCount = 0;
    int64_t depth = 0;
    while (!(token = takeToken(text)).empty() && (token != ":" || depth > 0)) {
      operandCount += token.starts_with('%');
      depth += (token == "{") - (token == "}");
    }
    if (takeToken(text) != "tensor" || takeToken(text) != "<" ||
        countElements(text) > operandCount)
      return makeInputError("tensor.from_elements needs a tensor type that is "
                            "written out, and an operand for each element");
  }
  return Error::success();
}

Error checkMlirText(StringRef text) {
  for (auto check :
       {checkNesting, checkDenseArrays, checkResultNumbers, checkFromElements})
    if (Error error = check(text))
      return error;
  return Error::success();
}

} // namespace mps
