// Why a layer gives a NaN or an infinity, in words.

#ifndef MPS_TOOLS_MPS_DEBUG_AUDIT_CAUSES_H
#define MPS_TOOLS_MPS_DEBUG_AUDIT_CAUSES_H

#include "tools/mps-debug/Stepping/Layers.h"

namespace mps::debug {

/// What is wrong with a layer's operands. Each is empty, or a phrase such as "a
/// constant that is -inf".
struct Taints {
  std::string nan, infinity;
};

std::string explainNan(const Layer &layer, const Taints &taints);
/// For one that comes from finite operands.
llvm::StringRef explainInfinity(const Layer &layer);

/// Whether its result can be far smaller than the terms that it is made of.
bool canCancel(const Layer &layer);
/// Whether a tiny operand decides its result.
bool isSingularAtZero(const Layer &layer);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_AUDIT_CAUSES_H
