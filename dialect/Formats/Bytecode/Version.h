#ifndef MPS_DIALECT_FORMATS_BYTECODE_VERSION_H
#define MPS_DIALECT_FORMATS_BYTECODE_VERSION_H

#include <compare>
#include <cstdint>
#include <string>

namespace mps {

/// The version of the mps dialect that a file was written for.
struct Version {
  uint64_t major = 0;
  uint64_t minor = 0;
  uint64_t patch = 0;

  std::string str() const {
    return std::to_string(major) + "." + std::to_string(minor) + "." +
           std::to_string(patch);
  }

  auto operator<=>(const Version &) const = default;
};

/// The range of versions that were seen in files from Apple's tools.
inline constexpr Version oldestVersion{1, 3, 4};
inline constexpr Version newestVersion{1, 3, 12};

} // namespace mps

#endif // MPS_DIALECT_FORMATS_BYTECODE_VERSION_H
