// The options that say how near a result must be, and to what.

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Spelling.h"
#include "tools/Common/Running/Comparison.h"
#include "tools/Common/TensorFile.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace mps {

static OptionParser::Handler parseInto(std::map<std::string, double> &values,
                                       bool (*fits)(double),
                                       StringRef expected) {
  return [=, &values](StringRef text) -> Error {
    auto [name, number] =
        text.contains('=') ? text.rsplit('=') : std::pair(StringRef(), text);
    double value = 0;
    if (number.empty() || !to_float(number, value) || !std::isfinite(value) ||
        !fits(value))
      return makeInputError("expected " + expected);
    values[name.str()] = value;
    return Error::success();
  };
}

static OptionParser::Handler
parseToleranceInto(std::map<std::string, double> &values) {
  return parseInto(
      values, [](double x) { return x >= 0; },
      "a finite number that is not negative");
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

void ToleranceOptions::addMeasuresTo(OptionParser &parser) {
  parser.addList(
      "--min-psnr", "[NAME=]DB",
      "pass by the peak signal-to-noise ratio instead",
      parseInto(
          psnr, [](double) { return true; }, "a finite number of decibels"));
  parser.addList("--min-cosine", "[NAME=]X",
                 "pass by the cosine similarity instead",
                 parseInto(
                     cosine, [](double x) { return std::abs(x) <= 1; },
                     "a number from -1 to 1"));
  parser.addList("--top-k", "[NAME=]K",
                 "pass if each expected best class is among the K best",
                 parseInto(
                     topCount,
                     [](double x) {
                       return x >= 1 && x <= INT32_MAX && x == std::trunc(x);
                     },
                     "a positive integer"));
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
  Tolerance tolerance{find(absolute).value_or(defaults.absolute),
                      find(relative).value_or(defaults.relative),
                      defaults.ulps,
                      find(psnr),
                      find(cosine),
                      find(topCount)};
  tolerance.checksElements = !tolerance.hasMeasures() || find(absolute) ||
                             find(relative) || find(ulps);
  return tolerance;
}

static Error checkResultName(StringRef name, ArrayRef<std::string> known) {
  if (is_contained(known, name))
    return Error::success();
  return makeInputError("the model has no result '" + name + "'" +
                        offerNames(name, known));
}

void ToleranceOptions::renameResult(const std::string &from,
                                    const std::string &to) {
  for (auto *values : {&absolute, &relative, &ulps, &psnr, &cosine, &topCount})
    if (auto entry = values->extract(from))
      (*values)[to] = entry.mapped();
}

std::vector<std::string> ToleranceOptions::getNames() const {
  std::vector<std::string> names;
  for (const auto *values :
       {&absolute, &relative, &ulps, &psnr, &cosine, &topCount})
    append_range(names, make_first_range(*values));
  erase(names, "");
  return names;
}

Error ToleranceOptions::checkNames(ArrayRef<std::string> known) const {
  for (const std::string &name : getNames())
    if (Error error = checkResultName(name, known))
      return prefixError("a tolerance", std::move(error));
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
