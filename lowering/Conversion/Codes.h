// Tensors that are computed from small integer codes, and their form for a
// primitive.

#ifndef MPS_LOWERING_CONVERSION_CODES_H
#define MPS_LOWERING_CONVERSION_CODES_H

#include "lowering/Conversion/Lowerings.h"
#include "lowering/Sched/Ops.h"

namespace mps {

/// Its values are those of the mps graph.
struct Codes {
  /// Of an op for which hasPlainCodes holds.
  static Codes of(mlir::Operation *op);

  mlir::Value codes;
  /// Each may be null. They have one element or one for each block, and the
  /// table has an axis of entries too.
  mlir::Value scale, zero, table;
  /// How many blocks lie along each axis of the codes.
  Extents blockCounts;
  /// Of the tensor.
  mlir::Type type;
};

/// Constant codes, seen as the matrix [column, depth].
class CodedWeights {
public:
  /// `weights` must be what `parse` takes an op for, but for reshapes, permutes
  /// and widening. Its axes other than those listed must have extent 1.
  static std::optional<CodedWeights>
  find(mlir::Value weights, int64_t columnAxis,
       llvm::ArrayRef<int64_t> depthAxes,
       llvm::function_ref<std::optional<Codes>(mlir::Operation *)> parse);

  const Codes &getCodes() const { return source; }
  int64_t getColumnCount() const { return count(columnParts); }
  int64_t getDepth() const { return count(depthParts); }
  /// How many consecutive steps share their parameters.
  int64_t getBlockDepth() const { return countAlike(depthParts); }
  int64_t getBits() const;

  /// Whether a primitive can widen them to floats, and multiply them as
  /// integers.
  bool suitsFloats() const;
  bool suitsIntegers() const;

  /// The operand and the attribute of a primitive. `kind` and `inputZero` are
  /// as in a WeightCoding.
  std::pair<mlir::Value, sched::CodingAttr> build(LoweringBuilder &builder,
                                                  llvm::StringRef kind,
                                                  llvm::ArrayRef<int64_t> shape,
                                                  int64_t inputZero = 0) const;
  /// The f32 [column, block] of a scale or a zero.
  mlir::Value spread(LoweringBuilder &builder, mlir::Value parameter) const;

private:
  int64_t count(llvm::ArrayRef<int64_t> parts) const;
  int64_t countAlike(llvm::ArrayRef<int64_t> parts) const;
  mlir::Value arrange(LoweringBuilder &builder, mlir::Value blocks,
                      int64_t entryCount, size_t partCount) const;

  Codes source;
  /// Each axis of the codes is two parts: its blocks, and the places in a
  /// block.
  Shape partExtents;
  /// These leave out the parts of extent 1.
  Shape columnParts, depthParts;
};

/// The one number of a constant, under any casts that keep it and reshapes.
std::optional<double> findNumber(mlir::Value value);
mlir::Value stripReshapes(mlir::Value value);

} // namespace mps

#endif // MPS_LOWERING_CONVERSION_CODES_H
