// Comparing results with expected ones.

#ifndef MPS_TOOLS_COMMON_RUNNING_COMPARISON_H
#define MPS_TOOLS_COMMON_RUNNING_COMPARISON_H

#include "dialect/IR/Signature.h"
#include "runtime/Io/Elements.h"
#include "tools/Common/Options.h"
#include "tools/Common/Running/Distance.h"

#include <map>

namespace mps {

/// An element passes where
/// |got - want| <= absolute + relative * |want| + ulps * ulp(want).
struct Tolerance {
  /// Zero for integers and f8, and some roundings of the type for other floats.
  static Tolerance getDefault(ElementType type);

  bool isExact() const { return absolute == 0 && relative == 0 && ulps == 0; }
  bool hasMeasures() const { return leastPsnr || leastCosine || topCount; }

  double absolute = 0;
  double relative = 0;
  double ulps = 0;
  /// What the whole tensor must meet; see Distance.h.
  std::optional<double> leastPsnr, leastCosine, topCount;
  /// False where those take the place of the first three.
  bool checksElements = true;
};

struct Comparison {
  struct Element {
    std::vector<int64_t> position;
    ComplexNumber got;
    ComplexNumber want;
  };
  static constexpr std::array percents{50, 90, 99};

  bool passed() const;

  Tolerance tolerance;
  std::string expectedType;
  bool shapesAgree = true;
  size_t mismatchCount = 0;
  /// The mismatches in which a NaN or an infinity takes part.
  size_t nonFiniteCount = 0;
  /// The elements that are NaN on both sides, and so match.
  size_t sharedNanCount = 0;
  Distance distance;
  double topAgreement = 1;
  /// Over the finite elements, as are the percentiles. Infinite if there is
  /// none.
  Number maxAbsoluteError = 0;
  std::array<Number, percents.size()> errorPercentiles{};
  /// Each field is the least that passes if the other two stay as they are,
  /// rounded up to three digits. It is infinite where none would.
  Tolerance smallestPassing;
  /// The element that takes the largest share of its tolerance, if any differs.
  std::optional<Element> worst;
};

/// Compares values, whatever their types. A NaN matches only a NaN, and an
/// infinity only itself. A complex error is measured by its modulus. Ulps are
/// those of `unit`, by default the type of `got`.
Comparison compare(TensorView got, TensorView want, Tolerance tolerance,
                   std::optional<ElementType> unit = {});

struct ToleranceOptions {
  /// Adds --atol, --rtol and --ulps.
  void addTo(OptionParser &parser);
  /// Adds --min-psnr, --min-cosine and --top-k.
  void addMeasuresTo(OptionParser &parser);
  bool isEmpty() const {
    return absolute.empty() && relative.empty() && ulps.empty() &&
           psnr.empty() && cosine.empty() && topCount.empty();
  }
  /// The results that the options name.
  std::vector<std::string> getNames() const;
  void renameResult(const std::string &from, const std::string &to);
  llvm::Error checkNames(llvm::ArrayRef<std::string> known) const;

  /// `defaults`, with what is given for the result `name` or for all floats.
  /// A limit in ulps takes the place of the defaults.
  Tolerance apply(Tolerance defaults, const std::string &name,
                  ElementType type) const;
  Tolerance getTolerance(const std::string &name, ElementType type) const {
    return apply(Tolerance::getDefault(type), name, type);
  }

  /// By result name. The empty name stands for all others.
  std::map<std::string, double> absolute, relative, ulps, psnr, cosine,
      topCount;
};

/// Reads expected results, and checks that there are some and that the model
/// has their names. An alias of one of `ports` becomes its name.
llvm::Expected<std::vector<NamedTensor>>
readExpected(llvm::StringRef path, llvm::ArrayRef<std::string> resultNames,
             llvm::ArrayRef<Port> ports);

} // namespace mps

#endif // MPS_TOOLS_COMMON_RUNNING_COMPARISON_H
