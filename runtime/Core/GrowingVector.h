#ifndef MPS_RUNTIME_CORE_GROWINGVECTOR_H
#define MPS_RUNTIME_CORE_GROWINGVECTOR_H

#include "runtime/Io/Tensor.h"

#include <memory>

namespace mps {

/// Joins vectors in a time that is linear in the pieces, as long as each result
/// is the next call's `vector`. Results share memory, and no element of one
/// ever changes.
class GrowingVector {
public:
  std::shared_ptr<Tensor> append(const Tensor &vector, const Tensor &piece);

private:
  /// What the last result lies in, for as long as some result holds it.
  std::weak_ptr<Buffer> room;
  size_t usedBytes = 0;
};

} // namespace mps

#endif // MPS_RUNTIME_CORE_GROWINGVECTOR_H
