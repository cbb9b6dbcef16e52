// Comparing results with expected ones.

#ifndef MPS_TOOLS_RUN_COMPARISON_H
#define MPS_TOOLS_RUN_COMPARISON_H

#include "tools/Support/Options.h"
#include "tools/Tensors/Array.h"

#include <map>

namespace mps {

/// An element passes where |got - want| <= absolute + relative * |want|.
struct Tolerance {
  /// Zero for integers and f8, and some roundings of the type for other floats.
  static Tolerance getDefault(ScalarType type);

  double absolute = 0;
  double relative = 0;
};

struct Comparison {
  struct Element {
    std::vector<int64_t> position;
    ComplexNumber got;
    ComplexNumber want;
  };

  bool passed() const { return shapesAgree && mismatchCount == 0; }

  Tolerance tolerance;
  std::string expectedType;
  bool shapesAgree = true;
  size_t mismatchCount = 0;
  /// Over the elements that are finite on both sides.
  Number maxAbsoluteError = 0;
  /// The element that is furthest beyond its tolerance, if any is.
  std::optional<Element> worst;
};

/// Compares values, whatever their types. A NaN matches only a NaN, and an
/// infinity only itself. A complex error is measured by its modulus.
Comparison compare(ArrayView got, ArrayView want, Tolerance tolerance);

struct ExpectOptions {
  /// Adds --expect, --atol and --rtol.
  void addTo(OptionParser &parser);
  Tolerance getTolerance(const std::string &name, ScalarType type) const;

  std::string path;
  /// By result name. The empty name stands for all others.
  std::map<std::string, double> absolute;
  std::map<std::string, double> relative;
};

/// Reads the expected results, if there are any, and checks their names and
/// those of the tolerances against `resultNames`.
llvm::Expected<std::vector<NamedArray>>
readExpected(const ExpectOptions &options,
             llvm::ArrayRef<std::string> resultNames);

} // namespace mps

#endif // MPS_TOOLS_RUN_COMPARISON_H
