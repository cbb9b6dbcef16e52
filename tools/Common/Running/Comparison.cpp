#include "tools/Common/Running/Comparison.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Spelling.h"
#include "tools/Common/TensorFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace mps {

Tolerance Tolerance::getDefault(ElementType type) {
  if (!isFloat(type) || isStorageOnly(type))
    return {};
  if (getFacts(type).part == ElementType::BF16)
    return {.absolute = 1e-2, .relative = 5e-2};
  if (getFacts(type).part == ElementType::F16)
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
  if (value.imag() == 0)
    return std::abs(finite(value.real()));
  return std::hypot(finite(value.real()), finite(value.imag()));
}

/// To three digits, so that what is printed can be given as a tolerance.
static double roundUp(Number value) {
  if (value <= 0 || !std::isfinite(static_cast<double>(value)))
    return std::max(0.0, static_cast<double>(value));
  auto exponent = static_cast<int>(std::floor(std::log10(value))) - 2;
  for (auto digits = static_cast<int>(value / std::pow(Number(10), exponent));;
       ++digits) {
    double rounded = std::strtod(
        formatv("{0}e{1}", digits, exponent).str().c_str(), nullptr);
    if (rounded >= value)
      return rounded;
  }
}

/// `errors` lacks the zeros, which make up the rest of `count`.
static Number getPercentile(std::vector<double> &errors, size_t count,
                            int percent) {
  size_t rank = divideCeil(count * percent, 100),
         zeroCount = count - errors.size();
  if (rank <= zeroCount)
    return 0;
  auto place = errors.begin() + (rank - zeroCount - 1);
  std::ranges::nth_element(errors, place);
  return *place;
}

Comparison compare(TensorView got, TensorView want, Tolerance tolerance,
                   std::optional<ElementType> unit) {
  want = resolveOpaque(want, got.type);
  Comparison result{.tolerance = tolerance,
                    .expectedType = want.getSpec().str(),
                    .shapesAgree = equal(got.shape, want.shape)};
  if (!result.shapesAgree ||
      (got.type == want.type && got.getBytes() == want.getBytes()))
    return result;

  std::vector<double> errors;
  Number absolute = 0, relative = 0, ulps = 0;
  // The share of the tolerance, and then the error.
  std::pair<Number, Number> worst;
  size_t worstIndex = 0;
  for (size_t i = 0, count = got.size(); i < count; ++i) {
    ComplexNumber actual = getElement(got, i), wanted = getElement(want, i);
    Number error = getDistance(actual.real(), wanted.real());
    if (actual.imag() != wanted.imag())
      error = std::hypot(error, getDistance(actual.imag(), wanted.imag()));
    if (error == 0)
      continue;
    Number magnitude = getMagnitude(wanted),
           ulp = getUlp(unit.value_or(got.type), magnitude);
    Number bound = tolerance.absolute + (tolerance.relative * magnitude) +
                   (tolerance.ulps * ulp);
    Number excess = error - bound;
    result.mismatchCount += excess > 0;
    if (std::pair share(error / bound, error); share > worst) {
      worst = share;
      worstIndex = i;
    }
    absolute = std::max(absolute, error - (tolerance.relative * magnitude) -
                                      (tolerance.ulps * ulp));
    ulps = std::max(
        ulps,
        (error - tolerance.absolute - (tolerance.relative * magnitude)) / ulp);
    if (Number rest = error - tolerance.absolute - (tolerance.ulps * ulp);
        rest > 0)
      relative = std::max(relative, rest / magnitude);
    if (std::isfinite(error)) {
      errors.push_back(static_cast<double>(error));
      result.maxAbsoluteError = std::max(result.maxAbsoluteError, error);
    } else {
      ++result.nonFiniteCount;
    }
  }
  for (auto [percent, value] :
       zip(Comparison::percents, result.errorPercentiles))
    value = getPercentile(errors, got.size() - result.nonFiniteCount, percent);
  result.smallestPassing = {roundUp(absolute), roundUp(relative),
                            roundUp(ulps)};
  if (worst.second > 0)
    result.worst = {getPosition(worstIndex, got.shape),
                    getElement(got, worstIndex), getElement(want, worstIndex)};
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

void ToleranceOptions::addTo(OptionParser &parser) {
  parser.addList("--atol", "[NAME=]X",
                 "pass where |got - want| <= atol + rtol * |want|",
                 parseToleranceInto(absolute));
  parser.addList("--rtol", "[NAME=]X",
                 "the defaults of both depend on the element type",
                 parseToleranceInto(relative));
  parser.addList("--ulps", "[NAME=]N",
                 "allow N steps of the type, in place of those defaults",
                 parseToleranceInto(ulps));
}

Tolerance ToleranceOptions::apply(Tolerance defaults, const std::string &name,
                                  ElementType type) const {
  auto find = [&](const std::map<std::string, double> &values)
      -> std::optional<double> {
    if (values.contains(name))
      return values.at(name);
    // What is meant for logits must not let a wrong token through.
    if (values.contains("") && isFloat(type))
      return values.at("");
    return std::nullopt;
  };
  if (find(ulps))
    defaults = {.ulps = *find(ulps)};
  return {find(absolute).value_or(defaults.absolute),
          find(relative).value_or(defaults.relative), defaults.ulps};
}

static Error checkResultName(StringRef name, ArrayRef<std::string> known) {
  if (is_contained(known, name))
    return Error::success();
  return makeInputError("the model has no result '" + name + "'" +
                        offerNames(name, known));
}

void ToleranceOptions::renameResult(const std::string &from,
                                    const std::string &to) {
  for (auto *values : {&absolute, &relative, &ulps})
    if (auto entry = values->extract(from))
      (*values)[to] = entry.mapped();
}

Error ToleranceOptions::checkNames(ArrayRef<std::string> known) const {
  for (const auto *values : {&absolute, &relative, &ulps})
    for (const std::string &name : make_first_range(*values))
      if (Error error =
              name.empty() ? Error::success() : checkResultName(name, known))
        return prefixError("--atol, --rtol or --ulps", std::move(error));
  return Error::success();
}

Expected<std::vector<NamedTensor>>
readExpected(StringRef path, ArrayRef<std::string> resultNames,
             ArrayRef<Port> ports) {
  Expected<std::vector<NamedTensor>> expected = readTensorFile(path);
  if (!expected)
    return expected;
  if (expected->empty())
    return makeInputError(path + ": there is nothing to compare with");
  for (NamedTensor &array : *expected) {
    if (array.name.empty() && resultNames.size() != 1)
      return makeInputError(
          path + ": a .npy has no name, and the model's results are " +
          quoteNames(resultNames) + "; use .npz or .safetensors");
    if (array.name.empty())
      array.name = resultNames.front();
    array.name = resolveAlias(ports, array.name);
    if (Error error = checkResultName(array.name, resultNames))
      return prefixError(path, std::move(error));
  }
  return expected;
}

} // namespace mps
