// The interface of every op in the dialect.

#ifndef MPS_DIALECT_IR_GRAPHOP_H
#define MPS_DIALECT_IR_GRAPHOP_H

#include "dialect/IR/Dialect.h"
#include "dialect/IR/PropertySlots.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mps {

/// Where an op's definition comes from, firmest first.
enum class Evidence : uint8_t {
  /// Decoded from bytecode that Apple's tools wrote.
  File,
  /// Its operands and types were seen in printed IR.
  Text,
  /// Only its name was seen.
  Name,
  /// Guessed from the public API.
  Api,
};

/// Guessed slots are sorted by name, as upstream ODS sorts them.
std::vector<llvm::StringLiteral>
orderSlots(Evidence evidence, std::vector<llvm::StringLiteral> slots);

using InferredTypes = mlir::FailureOr<llvm::SmallVector<mlir::Type>>;

/// Far beyond any real model, yet small enough that byte counts and offsets
/// cannot overflow.
inline constexpr int64_t maxElementCount = int64_t{1} << 48;
inline constexpr int64_t maxRank = 64;

/// Checks a tensor type against the limits above.
mlir::LogicalResult
verifyTensorLimits(mlir::Type type,
                   llvm::function_ref<mlir::InFlightDiagnostic()> emitError);

/// True if all operands are ranked and all shape operands are constants.
bool canInferResultTypes(mlir::Operation *op);

/// Infers the result types and checks that the declared ones agree. Returns
/// what the two say together.
InferredTypes refineResultTypes(mlir::Operation *op);

/// Gives the op's results their refined types.
mlir::LogicalResult bindResultTypes(mlir::Operation *op);

mlir::LogicalResult verifyGraphOp(mlir::Operation *op);

/// `values` without the absent optional operands.
llvm::SmallVector<mlir::Value>
presentValues(llvm::ArrayRef<mlir::Value> values);

} // namespace mps

#include "dialect/IR/GraphOp.h.inc"

#endif // MPS_DIALECT_IR_GRAPHOP_H
