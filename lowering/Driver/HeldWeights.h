#ifndef MPS_LOWERING_DRIVER_HELDWEIGHTS_H
#define MPS_LOWERING_DRIVER_HELDWEIGHTS_H

#include "lowering/Driver/CompiledForm.h"
#include "mlir/IR/BuiltinAttributeInterfaces.h"
#include "mlir/IR/Operation.h"
#include "runtime/Core/Executable.h"
#include "llvm/Support/Error.h"

namespace mps {

/// The constants of a function, numbered in the order that it holds them. A
/// compiled form refers to them by number, and so needs none of their bytes.
class HeldWeights {
public:
  explicit HeldWeights(mlir::Operation *function);

  /// `value` is a constant of the function, or one that a pass made.
  llvm::Expected<WeightSource> getSource(mlir::TypedAttr value) const;
  /// The result refers to `source`, or to the model.
  WeightData getData(const WeightSource &source) const;

  std::vector<ReadWeight>
  describeReads(llvm::ArrayRef<mlir::TypedAttr> values) const;
  /// Whether the weights are as they were when `form` was compiled.
  bool fit(const CompiledForm &form) const;

private:
  std::string getFingerprint(size_t index) const;

  std::vector<WeightData> weights;
  llvm::DenseMap<const void *, size_t> indices;
};

} // namespace mps

#endif // MPS_LOWERING_DRIVER_HELDWEIGHTS_H
