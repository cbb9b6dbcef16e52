#ifndef MPS_RUNTIME_CORE_WORKSPACE_H
#define MPS_RUNTIME_CORE_WORKSPACE_H

#include "kernels/Base/Buffer.h"

#include <vector>

namespace mps {

/// The memory that one run at a time works in. It grows to fit each program
/// that uses it.
struct Workspace {
  struct Needs {
    size_t arenaBytes = 0;
    size_t scratchBytes = 0;
    size_t operandCount = 0;
  };

  /// Allocates only if it is too small.
  void reserve(const Needs &needs);

  Buffer arena;
  Buffer scratch;
  std::vector<void *> operands;
};

} // namespace mps

#endif // MPS_RUNTIME_CORE_WORKSPACE_H
