#include "tools/Run/Comparison.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Spelling.h"
#include "tools/Tensors/TensorFile.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace mps {

Tolerance Tolerance::getDefault(ScalarType type) {
  if (!type.isFloat() || type.isStorageOnly())
    return {};
  if (type.kind == ScalarType::Kind::BFloat)
    return {.absolute = 1e-2, .relative = 5e-2};
  if (type.bitWidth == 16)
    return {.absolute = 1e-3, .relative = 1e-2};
  return {.absolute = 1e-5, .relative = 1e-4};
}

static std::vector<int64_t> getPosition(size_t index, ArrayRef<int64_t> shape) {
  std::vector<int64_t> position(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
    position[axis] = static_cast<int64_t>(index % shape[axis]);
  return position;
}

/// Zero for equal values and for two NaNs. Infinite where only one is finite.
static Number getDistance(Number got, Number want) {
  if (got == want || (std::isnan(got) && std::isnan(want)))
    return 0;
  if (std::isfinite(got) && std::isfinite(want))
    return std::abs(got - want);
  return std::numeric_limits<Number>::infinity();
}

/// The modulus of the finite parts.
static Number getMagnitude(ComplexNumber value) {
  auto finite = [](Number part) { return std::isfinite(part) ? part : 0; };
  return std::hypot(finite(value.real()), finite(value.imag()));
}

Comparison compare(ArrayView got, ArrayView want, Tolerance tolerance) {
  want = want.resolveOpaque(got.type);
  Comparison result{.tolerance = tolerance,
                    .expectedType = want.getTypeName(),
                    .shapesAgree = got.shape == want.shape};
  if (!result.shapesAgree)
    return result;
  Number worstExcess = 0;
  size_t worstIndex = 0;
  for (size_t i = 0, count = got.size(); i < count; ++i) {
    ComplexNumber actual = got.get(i);
    ComplexNumber wanted = want.get(i);
    if (actual == wanted)
      continue;
    Number error = std::hypot(getDistance(actual.real(), wanted.real()),
                              getDistance(actual.imag(), wanted.imag()));
    if (std::isfinite(error))
      result.maxAbsoluteError = std::max(result.maxAbsoluteError, error);
    Number excess = error - (tolerance.absolute +
                             (tolerance.relative * getMagnitude(wanted)));
    result.mismatchCount += excess > 0;
    if (excess > worstExcess) {
      worstExcess = excess;
      worstIndex = i;
    }
  }
  if (result.mismatchCount > 0)
    result.worst = {getPosition(worstIndex, got.shape), got.get(worstIndex),
                    want.get(worstIndex)};
  return result;
}

static OptionParser::Handler
parseToleranceInto(std::map<std::string, double> &values) {
  return [&values](StringRef text) -> Error {
    auto [name, number] =
        text.contains('=') ? text.rsplit('=') : std::pair(StringRef(), text);
    double value = 0;
    if (number.empty() || !to_float(number, value) || !std::isfinite(value) ||
        value < 0)
      return makeInputError("expected a finite number that is not negative");
    values[name.str()] = value;
    return Error::success();
  };
}

void ExpectOptions::addTo(OptionParser &parser) {
  parser.addString("--expect", "FILE", "compare the results with these", path);
  parser.addList("--atol", "[NAME=]X",
                 "pass where |got - want| <= atol + rtol * |want|",
                 parseToleranceInto(absolute));
  parser.addList("--rtol", "[NAME=]X",
                 "the defaults of both depend on the element type",
                 parseToleranceInto(relative));
}

Tolerance ExpectOptions::getTolerance(const std::string &name,
                                      ScalarType type) const {
  Tolerance tolerance = Tolerance::getDefault(type);
  for (const std::string &key : {std::string(), name}) {
    if (absolute.contains(key))
      tolerance.absolute = absolute.at(key);
    if (relative.contains(key))
      tolerance.relative = relative.at(key);
  }
  return tolerance;
}

static Error checkResultName(StringRef name, ArrayRef<std::string> known) {
  if (is_contained(known, name))
    return Error::success();
  return makeInputError("the model has no result '" + name + "'" +
                        offerNames(name, known));
}

Expected<std::vector<NamedArray>>
readExpected(const ExpectOptions &options, ArrayRef<std::string> resultNames) {
  for (const auto &[name, value] :
       concat<const std::pair<const std::string, double>>(options.absolute,
                                                          options.relative)) {
    if (options.path.empty())
      return makeInputError("--atol and --rtol need --expect");
    if (!name.empty())
      if (Error error = checkResultName(name, resultNames))
        return prefixError("--atol or --rtol", std::move(error));
  }
  if (options.path.empty())
    return std::vector<NamedArray>();

  Expected<std::vector<NamedArray>> expected = readTensorFile(options.path);
  if (!expected)
    return expected;
  if (expected->empty())
    return makeInputError(options.path + ": there is nothing to compare with");
  for (NamedArray &array : *expected) {
    if (array.name.empty() && resultNames.size() != 1)
      return makeInputError(
          options.path + ": a .npy has no name, and the model's results are " +
          quoteNames(resultNames) + "; use .npz or .safetensors");
    if (array.name.empty())
      array.name = resultNames.front();
    if (Error error = checkResultName(array.name, resultNames))
      return prefixError(options.path, std::move(error));
  }
  return expected;
}

} // namespace mps
