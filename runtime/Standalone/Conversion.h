// Between the element types of files and those of a model, by mps-run's rules.

#ifndef MPS_RUNTIME_STANDALONE_CONVERSION_H
#define MPS_RUNTIME_STANDALONE_CONVERSION_H

#include "runtime/Standalone/TensorFiles.h"

namespace mps::standalone {

/// The type that stands for `type` in a format that lacks it, and holds each of
/// its values exactly. A type that all formats have is its own.
ElementType getStandIn(ElementType type);
Tensor widenToStandIn(const Tensor &tensor);

/// Takes `type` itself, its stand-in, and NumPy's default types. Throws
/// std::invalid_argument for another, or for a value that does not fit.
Tensor convertInput(const StoredArray &array, ElementType type);

} // namespace mps::standalone

#endif // MPS_RUNTIME_STANDALONE_CONVERSION_H
