// The compiler needs one example of each open extent, and assumes what it finds
// true of that. With no run to give examples, they are searched for here.

#ifndef MPS_LOWERING_AOT_SEGMENTFORMS_H
#define MPS_LOWERING_AOT_SEGMENTFORMS_H

#include "lowering/Driver/Compiler.h"

namespace mps {

/// What is known of a tensor ahead of time.
struct Sample {
  /// Gives each open extent an ordinary size.
  static Sample of(const TensorSpec &pattern);

  bool isOpen() const { return pattern != example; }
  /// Opens the extents in which the two differ. False if their types or ranks
  /// do.
  bool merge(const Sample &other);

  /// An open extent is MPS_DYNAMIC in the first, and likely in the second.
  TensorSpec pattern, example;
};

using Samples = std::vector<Sample>;

struct SegmentForms {
  /// Each makes assumptions that the others do not.
  std::vector<CompiledForm> forms;
  Samples results;
};

/// Compiles `function` so that one form or another takes the shapes that fit
/// `arguments`. Throws as a run does.
SegmentForms compileSegment(Compiler &compiler,
                            mlir::FunctionOpInterface function,
                            const HeldWeights &weights,
                            const Samples &arguments);

} // namespace mps

#endif // MPS_LOWERING_AOT_SEGMENTFORMS_H
