#include "runtime/Core/Workspace.h"

#include "kernels/Base/Allocation.h"

#include <algorithm>

namespace mps {

/// Leaves some room, since a need that has grown once tends to go on growing.
static void grow(Buffer &buffer, size_t byteCount) {
  if (buffer.data() && buffer.size() >= byteCount) {
    poisonIfGuarded(buffer.data(), buffer.size());
    return;
  }
  byteCount = std::max(byteCount, buffer.size() + buffer.size() / 4);
  buffer = Buffer();
  // Whole cache lines stay aligned beside a guard page too.
  buffer = Buffer(byteCount + -byteCount % Buffer::alignment);
}

void Workspace::reserve(const Needs &needs) {
  grow(arena, needs.arenaBytes);
  grow(scratch, needs.scratchBytes);
  if (operands.size() < needs.operandCount)
    operands.resize(needs.operandCount);
}

WorkspacePool::Loan WorkspacePool::borrow() {
  std::scoped_lock lock(mutex);
  if (idle.empty()) {
    // So that giving back cannot fail.
    idle.reserve(all.size() + 1);
    idle.push_back(all.emplace_back(std::make_unique<Workspace>()).get());
  }
  Loan loan(idle.back(), {this});
  idle.pop_back();
  return loan;
}

void WorkspacePool::GiveBack::operator()(Workspace *workspace) const {
  std::scoped_lock lock(pool->mutex);
  pool->idle.push_back(workspace);
}

} // namespace mps
