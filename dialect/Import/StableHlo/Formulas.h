// The parts of conversions that several op families share.

#ifndef MPS_DIALECT_IMPORT_STABLEHLO_FORMULAS_H
#define MPS_DIALECT_IMPORT_STABLEHLO_FORMULAS_H

#include "dialect/Import/StableHlo/Instruction.h"

namespace mps::stablehlo {

inline bool isComplex(Term x) { return llvm::isa<mlir::ComplexType>(x.type()); }
inline Term getReal(Term z) { return z.apply("real_part"); }
inline Term getImaginary(Term z) { return z.apply("imaginary_part"); }
inline bool isBool(Term x) { return x.type().isInteger(1); }

/// The integer type of `x`'s width.
mlir::Type getBitsType(Term x, bool isSigned);
/// Signed integers that order as the floats do, with -0 below +0 and NaNs at
/// the ends.
Term getTotalOrder(Term x);

/// The type in which an op multiplies its first two operands: theirs if it is
/// the result's too, and otherwise one that rounds neither.
mlir::Type getProductType(const Instruction &op);

/// The extents of some axes, and their product.
IntList getExtents(Term x, llvm::ArrayRef<int64_t> axes);
Term countElements(Term x, llvm::ArrayRef<int64_t> axes);
/// Those below `rank` that are not among `axes`.
Shape getOtherAxes(int64_t rank, llvm::ArrayRef<int64_t> axes);
Shape joinAxes(llvm::ArrayRef<Shape> lists);
/// Undoes `permute(order)`.
Term unpermute(Term x, llvm::ArrayRef<int64_t> order);
/// To si64, where no huge unsigned number turns negative.
Term toPosition(Term indices);

/// `interior` cells go between neighbours. The other amounts may be negative.
Term padFully(Term x, Term fill, Term before, Term after,
              llvm::ArrayRef<int64_t> interior);
/// The even entries of a list of pairs, or the odd ones.
Shape takeAlternate(llvm::ArrayRef<int64_t> pairs, size_t first);

/// Folds `axes` of the inputs away with `body`.
Terms reduceAxes(const Body &body, Terms inputs, Terms initial,
                 llvm::ArrayRef<int64_t> axes);
/// `body` on all the elements of both groups, with the shape of the second.
Terms combine(const Body &body, llvm::ArrayRef<Term> first,
              llvm::ArrayRef<Term> second);
/// Whether `initial` is known to change nothing under a sum or a product.
bool isIdentity(llvm::StringRef combiner, Term initial);

/// Combines `updates` [entry, cell, ...] into the rows `offsets` [entry, cell]
/// of the inputs. The cells of one entry go to distinct rows, and with
/// `areUnique` all do. An offset out of range is dropped.
Terms scatterRows(ImportBuilder &builder, const Body &body, Terms inputs,
                  Term offsets, Terms updates, bool areUnique);

} // namespace mps::stablehlo

#endif // MPS_DIALECT_IMPORT_STABLEHLO_FORMULAS_H
