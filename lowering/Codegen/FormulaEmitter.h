#ifndef MPS_LOWERING_CODEGEN_FORMULAEMITTER_H
#define MPS_LOWERING_CODEGEN_FORMULAEMITTER_H

#include "dialect/IR/Extent.h"
#include "mlir/IR/Builders.h"

#include <map>

namespace mps {

/// Computes each formula once, at the start of a kernel.
class FormulaEmitter {
public:
  FormulaEmitter(mlir::Block *entry, mlir::Location loc)
      : builder(loc, loc.getContext()), entry(entry) {}

  /// Needed before the first formula that is no constant. The buffer has the
  /// value of each of `held`.
  void setSymbols(mlir::Value buffer, llvm::ArrayRef<int64_t> held) {
    symbolValues = buffer;
    symbols = held;
  }

  mlir::Value emit(const Extent &extent);

private:
  mlir::Value emitSum(const Extent &extent);
  mlir::Value emitFactor(const Factor &factor);

  mlir::ImplicitLocOpBuilder builder;
  mlir::Block *entry;
  mlir::Value symbolValues;
  llvm::ArrayRef<int64_t> symbols;
  /// All that was emitted here comes before all else.
  mlir::Operation *last = nullptr;
  std::map<Extent, mlir::Value, ExtentOrder> sums;
  std::map<Factor, mlir::Value> factors;
};

} // namespace mps

#endif // MPS_LOWERING_CODEGEN_FORMULAEMITTER_H
