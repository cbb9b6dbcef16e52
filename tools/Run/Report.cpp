#include "tools/Run/Report.h"

#include "dialect/Support/Spelling.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/InterleavedRange.h"

#include <cmath>

using namespace llvm;

namespace mps {

static constexpr size_t previewLength = 8;
/// Enough to tell any two f32 values apart.
static constexpr int exactDigits = 9;

static void print(const Comparison &comparison, ArrayView value,
                  raw_ostream &os) {
  if (!comparison.shapesAgree) {
    os << "  MISMATCH: expected the shape of " << comparison.expectedType
       << "\n";
    return;
  }
  if (comparison.passed())
    os << "  matches";
  else
    os << "  MISMATCH in " << comparison.mismatchCount << " of " << value.size()
       << " elements";
  os << format(": max error %.3Lg (atol %g, rtol %g)\n",
               comparison.maxAbsoluteError, comparison.tolerance.absolute,
               comparison.tolerance.relative);
  if (const auto &worst = comparison.worst)
    os << "  worst at " << interleaved_array(worst->position) << ": got "
       << formatNumber(worst->got, value.type, exactDigits) << ", expected "
       << (value.type.isComplex || worst->want == std::trunc(worst->want.real())
               ? formatNumber(worst->want, value.type, exactDigits)
               : formatNumber(worst->want, ScalarType(), exactDigits))
       << "\n";
}

void print(const OutputReport &output, raw_ostream &os) {
  const ArrayView &value = output.value;
  os << output.name << ": " << value.getTypeName() << " = [";
  ListSeparator separator;
  for (size_t i = 0; i < std::min(value.size(), previewLength); ++i)
    os << separator << formatNumber(value.get(i), value.type);
  os << (value.size() > previewLength ? ", ...]\n" : "]\n");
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
static json::Value toJSON(ComplexNumber element, ScalarType type) {
  Number value = element.real();
  if (type.isComplex || element.imag() != 0)
    return json::Array{toJSON(value, ScalarType()),
                       toJSON(element.imag(), ScalarType())};
  if (!type.isFloat() && type.canHold(value))
    return value < 0 ? json::Value(static_cast<int64_t>(value))
                     : json::Value(static_cast<uint64_t>(value));
  auto number = static_cast<double>(value);
  if (!std::isfinite(number))
    return formatNumber(number, ScalarType());
  return number;
}

static json::Value toJSON(const Comparison &comparison, ScalarType type) {
  json::Object object{{"passed", comparison.passed()},
                      {"expected_type", comparison.expectedType},
                      {"atol", comparison.tolerance.absolute},
                      {"rtol", comparison.tolerance.relative}};
  if (comparison.shapesAgree) {
    object["mismatches"] = comparison.mismatchCount;
    object["max_abs_error"] = toJSON(comparison.maxAbsoluteError, ScalarType());
  }
  if (const auto &worst = comparison.worst)
    object["worst"] = json::Object{{"index", json::Array(worst->position)},
                                   {"got", toJSON(worst->got, type)},
                                   {"expected", toJSON(worst->want, type)}};
  return object;
}

json::Value toJSON(const OutputReport &output) {
  const ArrayView &value = output.value;
  json::Array preview;
  for (size_t i = 0; i < std::min(value.size(), previewLength); ++i)
    preview.push_back(toJSON(value.get(i), value.type));
  json::Object object{{"name", toValidUTF8(output.name)},
                      {"type", value.getTypeName()},
                      {"dtype", value.type.str()},
                      {"shape", json::Array(value.shape)},
                      {"preview", std::move(preview)}};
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
      {"runs", timing.runMs.size()},
      {"run_ms", json::Object{{"min", timing.getRunQuantile(0)},
                              {"median", timing.getRunQuantile(0.5)},
                              {"p90", timing.getRunQuantile(0.9)}}}};
}

} // namespace mps
