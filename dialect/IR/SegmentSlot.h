#ifndef MPS_DIALECT_IR_SEGMENTSLOT_H
#define MPS_DIALECT_IR_SEGMENTSLOT_H

#include "llvm/ADT/StringRef.h"

namespace mps {

/// The last slot of an op with several optional operands. It holds their
/// counts as MLIR's sparse array, not as an attribute.
inline constexpr llvm::StringLiteral segmentArraySlot = "[operandSegmentSizes]";

} // namespace mps

#endif // MPS_DIALECT_IR_SEGMENTSLOT_H
