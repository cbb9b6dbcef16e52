// What lies behind the C API's handles.
//
// A program may hold several runtimes, of several releases, and any one's API
// functions may be called on another's handles. So these layouts are frozen:
// they may only grow at the end, and a handle carries the code that serves it.

#ifndef MPS_RUNTIME_API_HANDLES_H
#define MPS_RUNTIME_API_HANDLES_H

#include "runtime/Api/mps_cpu.h"

#include <stdexcept>

// NOLINTBEGIN(readability-identifier-naming): the C API's names.
struct mps_status {
  void (*release)(mps_status *);
  mps_code code;
  const char *message;
};

struct mps_storage {
  void (*release)(mps_storage *);
};

struct mps_model {
  /// Of this struct, as the model's runtime knows it.
  size_t size;
  void (*release)(mps_model *);
  mps_status *(*run)(mps_model *, const mps_tensor *, size_t, mps_tensor *,
                     size_t);
  mps_status *(*reset)(mps_model *);
  const char *warnings;
  const mps_port *const *inputs;
  size_t inputCount;
  const mps_port *const *outputs;
  size_t outputCount;

  // The rest is absent in release 0.1.0.

  /// For each input, null unless it is optional.
  const mps_tensor *const *defaults;
  mps_status *(*runCancellable)(mps_model *, const mps_tensor *, size_t,
                                mps_tensor *, size_t, const volatile int *);
  /// May be null.
  const char *features;
};
// NOLINTEND(readability-identifier-naming)

namespace mps {

/// A compiled library exports its format version, a uint32_t, and an
/// OpenFunction under these names. The version changes only if the above must
/// break.
inline constexpr uint32_t artifactVersion = 1;
inline constexpr const char *artifactVersionSymbol = "mps_artifact_version";
inline constexpr const char *artifactOpenSymbol = "mps_artifact_open";
using OpenFunction = mps_status *(*)(const mps_options *, mps_model **);

/// Becomes MPS_INVALID. Any other exception becomes MPS_UNSUPPORTED.
using InvalidUse = std::invalid_argument;

/// Describes the exception that is being handled.
mps_status *makeStatusOfException() noexcept;

template <typename Work>
mps_status *catchIntoStatus(Work work) noexcept {
  try {
    work();
    return nullptr;
  } catch (...) {
    return makeStatusOfException();
  }
}

/// Frees the status, and throws what would make it again.
void throwIfFailed(mps_status *status);

/// The options of a caller of any release, as this one knows them.
mps_options readOptions(const mps_options *given);

} // namespace mps

#endif // MPS_RUNTIME_API_HANDLES_H
