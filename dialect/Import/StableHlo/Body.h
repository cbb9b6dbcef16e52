// A region or a function, which is converted wherever it is used.

#ifndef MPS_DIALECT_IMPORT_STABLEHLO_BODY_H
#define MPS_DIALECT_IMPORT_STABLEHLO_BODY_H

#include "dialect/Import/StableHlo/Types.h"

namespace mps::stablehlo {

class Scope;

class Body {
public:
  /// Rejects a region that is not one block which ends in a return.
  Body(const Scope &outer, mlir::Region &region, bool seesOuterValues);

  mlir::Block &getBlock() const { return *block; }

  /// Converts it at the insertion point, and gives its results.
  Terms inlineHere(llvm::ArrayRef<Term> arguments) const;
  /// The same for the whole of a function or a region of ours, whose results
  /// then wait for the checks within.
  Terms inlineAsRegion(llvm::ArrayRef<Term> arguments) const;
  /// A body on scalars, for all the elements of the arguments at once. Gives
  /// the values `wanted`, or else its results. They need not be broadcast yet.
  Terms map(llvm::ArrayRef<Term> arguments, mlir::ValueRange wanted = {}) const;

  /// Converts `x` to the type that the argument `index` has.
  Term promote(Term x, unsigned index) const;
  /// "add" if it only adds its two arguments, and so on. "first" or "second"
  /// if it gives one of them. Otherwise empty.
  llvm::StringRef getCombiner() const;

private:
  const Scope *outer;
  mlir::Block *block;
  bool seesOuterValues;
};

} // namespace mps::stablehlo

#endif // MPS_DIALECT_IMPORT_STABLEHLO_BODY_H
