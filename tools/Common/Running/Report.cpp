#include "tools/Common/Running/Report.h"

#include "dialect/Support/Spelling.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/InterleavedRange.h"

#include <cmath>

using namespace llvm;

namespace mps {

static constexpr size_t previewLength = 8;
/// Enough to tell any two f32 values apart.
static constexpr int exactDigits = 9;

static std::string describe(Tolerance tolerance) {
  if (tolerance.isExact())
    return "exact";
  std::string text;
  raw_string_ostream os(text);
  os << format("atol %g, rtol %g", tolerance.absolute, tolerance.relative);
  if (tolerance.ulps > 0)
    os << format(", ulps %g", tolerance.ulps);
  return text;
}

static void printRemedies(const Comparison &comparison, raw_ostream &os) {
  if (comparison.nonFiniteCount > 0) {
    os << "  no tolerance would pass: " << comparison.nonFiniteCount
       << " differ in a NaN or an infinity\n";
    return;
  }
  const Tolerance &least = comparison.smallestPassing;
  os << format("  smallest to pass, changing one: atol %g", least.absolute);
  if (std::isfinite(least.relative))
    os << format(", or rtol %g", least.relative);
  os << format(", or ulps %g\n", least.ulps);
}

static void printMeasures(const Comparison &comparison, raw_ostream &os) {
  const Tolerance &tolerance = comparison.tolerance;
  if (tolerance.leastPsnr)
    os << format("  PSNR %.2f dB (at least %g)\n",
                 comparison.distance.getPsnr(), *tolerance.leastPsnr);
  if (tolerance.leastCosine)
    os << format("  cosine %.9g (at least %.9g)\n",
                 comparison.distance.getCosine(), *tolerance.leastCosine);
  if (tolerance.topCount)
    os << format(
        "  the expected class is in the top %.0f in %.6g%% of the rows\n",
        *tolerance.topCount, 100 * comparison.topAgreement);
}

void print(const Comparison &comparison, TensorView value, raw_ostream &os) {
  if (!comparison.shapesAgree) {
    os << "  MISMATCH: expected the shape of " << comparison.expectedType
       << "\n";
    return;
  }
  const Tolerance &tolerance = comparison.tolerance;
  os << (comparison.passed() ? "  matches" : "  MISMATCH");
  if (size_t count = tolerance.checksElements ? comparison.mismatchCount
                                              : comparison.nonFiniteCount)
    os << " in " << count << " of " << value.size() << " elements";
  os << ": ";
  if (comparison.nonFiniteCount > 0)
    os << comparison.nonFiniteCount << " with a NaN or an infinity; ";
  if (comparison.sharedNanCount > 0)
    os << comparison.sharedNanCount << " are NaN on both sides; ";
  if (size_t count = comparison.nonFiniteCount + comparison.sharedNanCount;
      count > 0 && count == value.size())
    os << "no error can be measured";
  else
    os << format(count > 0 ? "of the rest, max error %.3Lg" : "max error %.3Lg",
                 comparison.maxAbsoluteError);
  os << (tolerance.checksElements ? " (" + describe(tolerance) + ")\n" : "\n");
  printMeasures(comparison, os);
  const auto &worst = comparison.worst;
  if (!worst || !tolerance.checksElements)
    return;
  os << "  worst at " << interleaved_array(worst->position) << ": got "
     << formatNumber(worst->got, value.type, exactDigits) << ", expected "
     << (isComplex(value.type) || worst->want == std::trunc(worst->want.real())
             ? formatNumber(worst->want, value.type, exactDigits)
             : formatNumber(worst->want, ElementType::F32, exactDigits))
     << "\n  error percentiles: ";
  ListSeparator separator;
  for (auto [percent, error] :
       zip(Comparison::percents, comparison.errorPercentiles))
    os << separator << format("p%d %.3Lg", percent, error);
  os << "\n";
  printRemedies(comparison, os);
}

/// A classifier's best classes, with their probabilities. Its label gives one,
/// with none.
static std::vector<std::pair<std::string, double>>
findBestLabels(const OutputReport &output) {
  constexpr size_t shownCount = 5;
  std::vector<std::string> labels = output.feature.getLabels();
  std::vector<std::pair<std::string, double>> best;
  auto get = [&](size_t i) {
    return static_cast<double>(getElement(output.value, i).real());
  };
  if (output.feature.getKind() == "label") {
    if (output.value.size() == 1 && get(0) >= 0 &&
        get(0) < static_cast<double>(labels.size()))
      best.emplace_back(labels[static_cast<size_t>(get(0))], NAN);
    return best;
  }
  for (size_t i = 0; i < labels.size() && labels.size() == output.value.size();
       ++i)
    if (std::isfinite(get(i)))
      best.emplace_back(labels[i], get(i));
  std::ranges::sort(best, {}, [](const auto &entry) {
    return std::pair(-entry.second, entry.first);
  });
  best.resize(std::min(best.size(), shownCount));
  return best;
}

void print(const OutputReport &output, raw_ostream &os) {
  const TensorView &value = output.value;
  os << output.name;
  if (StringRef alias = output.feature.getAlias(); !alias.empty())
    os << " (" << alias << ")";
  os << ": " << value.getSpec().str() << " = [";
  ListSeparator separator;
  for (size_t i = 0; i < std::min(value.size(), previewLength); ++i)
    os << separator << formatNumber(getElement(value, i), value.type);
  os << (value.size() > previewLength ? ", ...]\n" : "]\n");
  for (const auto &[label, probability] : findBestLabels(output)) {
    if (!std::isnan(probability))
      os << format("  %-9.4g", probability);
    // A label must not pass for a line of ours, or steer the terminal.
    std::string line = label;
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
    os << "  " << line << "\n";
  }
  if (output.comparison)
    print(*output.comparison, value, os);
}

void print(const Timing &timing, raw_ostream &os) {
  os << format("load %.1f ms, compile %.1f ms, prepare %.1f ms\n",
               timing.loadMs, timing.setup.compileMs, timing.setup.prepareMs)
     << format("%zu runs: min %.3f ms, median %.3f ms, p90 %.3f ms\n",
               timing.runMs.size(), timing.getRunQuantile(0),
               timing.getRunQuantile(0.5), timing.getRunQuantile(0.9));
}

/// JSON has no NaN or infinity, so those become strings. A complex number
/// becomes a pair.
static json::Value toJSON(ComplexNumber element, ElementType type) {
  Number value = element.real();
  if (isComplex(type) || element.imag() != 0)
    return json::Array{toJSON(value, ElementType::F32),
                       toJSON(element.imag(), ElementType::F32)};
  if (!isFloat(type) && canHold(type, value))
    return value < 0 ? json::Value(static_cast<int64_t>(value))
                     : json::Value(static_cast<uint64_t>(value));
  auto number = static_cast<double>(value);
  if (!std::isfinite(number))
    return formatNumber(number, ElementType::F32);
  return number;
}

json::Value figureToJSON(double figure) {
  return toJSON(figure, ElementType::F32);
}

/// Null for a limit that no number reaches.
static json::Value toJSON(double limit) {
  return std::isfinite(limit) ? json::Value(limit) : nullptr;
}

json::Value toJSON(const Comparison &comparison, ElementType type) {
  json::Object object{{"passed", comparison.passed()},
                      {"expected_type", comparison.expectedType},
                      {"atol", comparison.tolerance.absolute},
                      {"rtol", comparison.tolerance.relative},
                      {"ulps", comparison.tolerance.ulps}};
  if (comparison.shapesAgree) {
    object["mismatches"] = comparison.mismatchCount;
    object["max_abs_error"] =
        toJSON(comparison.maxAbsoluteError, ElementType::F32);
    object["non_finite_mismatches"] = comparison.nonFiniteCount;
    object["psnr_db"] = figureToJSON(comparison.distance.getPsnr());
    object["cosine"] = comparison.distance.getCosine();
    if (comparison.tolerance.topCount)
      object["top_k_agreement"] = comparison.topAgreement;
    json::Object percentiles;
    for (auto [percent, error] :
         zip(Comparison::percents, comparison.errorPercentiles))
      percentiles["p" + std::to_string(percent)] =
          toJSON(error, ElementType::F32);
    object["error_percentiles"] = std::move(percentiles);
    const Tolerance &least = comparison.smallestPassing;
    object["smallest_passing"] = json::Object{{"atol", toJSON(least.absolute)},
                                              {"rtol", toJSON(least.relative)},
                                              {"ulps", toJSON(least.ulps)}};
  }
  if (const auto &worst = comparison.worst)
    object["worst"] = json::Object{{"index", json::Array(worst->position)},
                                   {"got", toJSON(worst->got, type)},
                                   {"expected", toJSON(worst->want, type)}};
  return object;
}

json::Value toJSON(const OutputReport &output) {
  const TensorView &value = output.value;
  json::Array preview;
  for (size_t i = 0; i < std::min(value.size(), previewLength); ++i)
    preview.push_back(toJSON(getElement(value, i), value.type));
  json::Object object{{"name", toValidUTF8(output.name)},
                      {"type", value.getSpec().str()},
                      {"dtype", StringRef(getName(value.type))},
                      {"shape", json::Array(value.shape)},
                      {"preview", std::move(preview)}};
  if (StringRef alias = output.feature.getAlias(); !alias.empty())
    object["alias"] = toValidUTF8(alias);
  json::Array labels;
  for (const auto &[label, probability] : findBestLabels(output))
    labels.push_back(json::Object{{"label", toValidUTF8(label)},
                                  {"probability", toJSON(probability)}});
  if (!labels.empty())
    object["labels"] = std::move(labels);
  if (output.comparison)
    object["comparison"] = toJSON(*output.comparison, value.type);
  return object;
}

json::Value toJSON(const Timing &timing) {
  return json::Object{
      {"load_ms", timing.loadMs},
      {"compile_ms", timing.setup.compileMs},
      {"prepare_ms", timing.setup.prepareMs},
      {"cache_hits", timing.setup.cacheHits},
      {"compiles", timing.setup.compileCount},
      {"bindings", timing.setup.bindingCount},
      {"runs", timing.runMs.size()},
      {"run_ms", json::Object{{"min", timing.getRunQuantile(0)},
                              {"median", timing.getRunQuantile(0.5)},
                              {"p90", timing.getRunQuantile(0.9)}}}};
}

} // namespace mps
