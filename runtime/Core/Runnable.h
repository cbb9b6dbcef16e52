#ifndef MPS_RUNTIME_CORE_RUNNABLE_H
#define MPS_RUNTIME_CORE_RUNNABLE_H

#include "runtime/Io/Tensor.h"

#include <span>

namespace mps {

/// A function on tensors. Threads may run it at once. A fault of the model or
/// its arguments is thrown as std::invalid_argument, and any other failure as
/// another standard exception.
class Runnable {
public:
  virtual ~Runnable() = default;

  /// State is updated in place. `results` is resized, and tensors in it that
  /// already fit are reused.
  virtual void run(std::span<Tensor *const> arguments,
                   std::vector<Tensor> &results) = 0;

  /// Gives each variable that lasts between runs its first value again.
  virtual void resetVariables() {}
};

} // namespace mps

#endif // MPS_RUNTIME_CORE_RUNNABLE_H
