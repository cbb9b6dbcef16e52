// The range and the rounding error of each value of a graph.

#ifndef MPS_TOOLS_MPS_DEBUG_MEASUREMENT_H
#define MPS_TOOLS_MPS_DEBUG_MEASUREMENT_H

#include "tools/mps-debug/Subject.h"

namespace mps::debug {

struct Measurement {
  /// How many times larger the value could be before it overflows.
  double getHeadroom() const { return limit / largest; }
  bool hasLittleHeadroom() const { return raisesRange && getHeadroom() < 8; }

  mlir::Value value;
  std::string type;
  /// The largest finite magnitude in declared and in wide precision, and that
  /// of the type.
  double largest = 0, largestWide = 0, limit = 0;
  /// No operand that is itself measured comes as near to its limit.
  bool raisesRange = false;
  size_t nanCount = 0, infinityCount = 0;
  /// "overflow", "infinity" or "nan" if this op is where those begin.
  llvm::StringRef fault;
  /// The norm of the difference from wide precision, over the norm of that.
  double error = 0;
  /// The error, less the largest among the operands.
  double addedError = 0;
};

/// One for each float value, in order.
llvm::Expected<std::vector<Measurement>> measure(Subject &subject,
                                                 bool usesReference);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_MEASUREMENT_H
