// Which names a tensor file, or the C API, gives back as they were.

#ifndef MPS_RUNTIME_IO_TENSORNAMES_H
#define MPS_RUNTIME_IO_TENSORNAMES_H

#include <cstdint>
#include <span>
#include <string>

namespace mps {

enum class NamedFormat : uint8_t { Npz, Safetensors };

/// Throws std::invalid_argument, with the path, for a name that would not read
/// back here, or in the format's own Python package.
void checkTensorNames(const std::string &path, NamedFormat format,
                      std::span<const std::string_view> names);

/// Throws std::runtime_error for a name that a C string would cut short.
void checkPortName(std::string_view name);

bool isUtf8(std::string_view text);

} // namespace mps

#endif // MPS_RUNTIME_IO_TENSORNAMES_H
