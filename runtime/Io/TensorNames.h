// Which names a tensor file, or the C API, gives back as they were.

#ifndef MPS_RUNTIME_IO_TENSORNAMES_H
#define MPS_RUNTIME_IO_TENSORNAMES_H

#include "runtime/Io/Tensor.h"
#include <cstdint>
#include <span>
#include <string>

namespace mps {

enum class TensorFormat : uint8_t { Npy, Npz, Safetensors };

/// Throws std::invalid_argument, with the path, for a name that would not read
/// back here, or in the format's own Python package.
void checkTensorNames(const std::string &path, TensorFormat format,
                      std::span<const std::string> names);

/// Throws std::runtime_error for a name that a C string would cut short.
void checkPortName(std::string_view name);

/// Ends a message about a run whose inputs of dynamic shape are `inputs`. Those
/// of one shape are named together, and only the first few of them.
std::string describeShapes(std::span<const NamedView> inputs);

} // namespace mps

#endif // MPS_RUNTIME_IO_TENSORNAMES_H
