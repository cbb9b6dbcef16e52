// Pairs the values of two forms of one model.

#ifndef MPS_TOOLS_MPS_DEBUG_COMPARE_MATCHING_H
#define MPS_TOOLS_MPS_DEBUG_COMPARE_MATCHING_H

#include "tools/mps-debug/Graph.h"

namespace mps::debug {

/// For each value of `second` that has one, its counterpart in `first`. Results
/// go by their names, layers by the source's names, and ops that have none by
/// their order.
llvm::DenseMap<mlir::Value, mlir::Value> matchValues(const Graph &first,
                                                     const Graph &second);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_COMPARE_MATCHING_H
