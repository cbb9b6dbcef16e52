#include "kernels/Base/Cancellation.h"

namespace mps {

CancellationFlag &CancellationFlag::getCurrent() {
  static thread_local CancellationFlag flag;
  return flag;
}

} // namespace mps
