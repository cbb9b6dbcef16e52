// Lets a caller stop long work, between two of its steps.

#ifndef MPS_KERNELS_BASE_CANCELLATION_H
#define MPS_KERNELS_BASE_CANCELLATION_H

#include <stdexcept>

namespace mps {

struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("the run was cancelled") {}
};

/// An int that another thread or a signal handler may set. Null is never set.
struct CancellationFlag {
  /// That of the calling thread's work.
  static CancellationFlag &getCurrent();

  bool isSet() const {
    return address && __atomic_load_n(address, __ATOMIC_RELAXED) != 0;
  }
  void check() const {
    if (isSet())
      throw Cancelled();
  }

  const volatile int *address = nullptr;
};

inline void checkCancellation() { CancellationFlag::getCurrent().check(); }

} // namespace mps

#endif // MPS_KERNELS_BASE_CANCELLATION_H
