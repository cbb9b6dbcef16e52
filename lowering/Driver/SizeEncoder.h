#ifndef MPS_LOWERING_DRIVER_SIZEENCODER_H
#define MPS_LOWERING_DRIVER_SIZEENCODER_H

#include "dialect/IR/Symbols.h"
#include "runtime/Core/SizeRules.h"

namespace mps {

/// Writes extents as the numbers of a program, and gathers the formulas that
/// those refer to.
class SizeEncoder {
public:
  int64_t encode(const Extent &extent);
  std::vector<int64_t> encode(const Extents &extents);
  /// As getTensorSpec, for a type that may have formulas.
  TensorSpec encode(mlir::Type type);

  void addCondition(const Assumption &assumption);

  SizeRules rules;

private:
  int64_t add(const Extent &extent);
  int64_t add(const Factor &factor);
  int64_t add(SizeFormula::Kind kind, int64_t lhs, int64_t rhs = 0);

  std::map<std::tuple<SizeFormula::Kind, int64_t, int64_t>, int64_t> indices;
  std::map<Extent, int64_t, ExtentOrder> extentIndices;
};

} // namespace mps

#endif // MPS_LOWERING_DRIVER_SIZEENCODER_H
