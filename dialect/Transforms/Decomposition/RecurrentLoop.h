#ifndef MPS_DIALECT_TRANSFORMS_DECOMPOSITION_RECURRENTLOOP_H
#define MPS_DIALECT_TRANSFORMS_DECOMPOSITION_RECURRENTLOOP_H

#include "dialect/Builder/GraphBuilder.h"
#include "dialect/IR/RecurrentLayer.h"

namespace mps {

/// The widened results of a layer, from an `mps.for` over its steps. Only the
/// hidden size need be known, and for a gradient the ranks of what it answers
/// for. Throws as `builder` does.
Terms writeAsLoop(GraphBuilder &builder, const RecurrentLayer &layer);

} // namespace mps

#endif // MPS_DIALECT_TRANSFORMS_DECOMPOSITION_RECURRENTLOOP_H
