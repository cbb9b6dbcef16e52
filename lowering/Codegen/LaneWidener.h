// Rewrites scalar code to run for several loop iterations at once.

#ifndef MPS_LOWERING_CODEGEN_LANEWIDENER_H
#define MPS_LOWERING_CODEGEN_LANEWIDENER_H

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mps {

/// What a scalar value becomes.
struct Lanes {
  /// A vector, or a scalar that stands for value + lane * stride.
  mlir::Value value;
  int64_t stride = 0;

  bool isVector() const { return llvm::isa<mlir::VectorType>(value.getType()); }
  bool isUniform() const { return !isVector() && stride == 0; }
};

/// Branches become masks, and inner loops run for all lanes together. Values
/// that are the same in every lane stay scalar.
class LaneWidener {
public:
  LaneWidener(mlir::ImplicitLocOpBuilder &builder, int64_t laneCount)
      : builder(builder), laneCount(laneCount) {}

  void define(mlir::Value scalar, Lanes lanes) { known[scalar] = lanes; }

  /// Emits the widened ops of `block`, and returns what it yields, as vectors.
  llvm::SmallVector<mlir::Value> widen(mlir::Block &block);

  /// False if the lanes of `loop` could take different paths in a way that a
  /// mask cannot express.
  static bool canWiden(mlir::scf::ForOp loop);

private:
  Lanes get(mlir::Value scalar) const;
  mlir::Value getVector(mlir::Value scalar);
  mlir::VectorType getVectorType(mlir::Type elementType) const;
  mlir::Value getSteps(mlir::Type elementType, int64_t stride);
  mlir::Value getMask();
  mlir::Value getZeros(mlir::Type elementType);
  void defineResults(mlir::Operation *op, mlir::ValueRange values);

  void widen(mlir::Operation *op);
  bool cloneIfUniform(mlir::Operation *op);
  bool widenLinear(mlir::Operation *op);
  void widenElementwise(mlir::Operation *op);
  std::pair<mlir::Value, mlir::Value> getBaseAndOffsets(mlir::Value index);
  mlir::Value widenLoad(mlir::memref::LoadOp load);
  void widenStore(mlir::memref::StoreOp store);
  void widenLoop(mlir::scf::ForOp loop);
  void widenBranch(mlir::scf::IfOp branch);
  llvm::SmallVector<mlir::Value> widenUnderMask(mlir::Region &region,
                                                mlir::Value condition);

  mlir::ImplicitLocOpBuilder &builder;
  int64_t laneCount;
  llvm::DenseMap<mlir::Value, Lanes> known;
  /// The active lanes, of which there is at least one. Null if all are.
  mlir::Value mask;
};

} // namespace mps

#endif // MPS_LOWERING_CODEGEN_LANEWIDENER_H
