#ifndef MPS_RUNTIME_CORE_POOL_H
#define MPS_RUNTIME_CORE_POOL_H

#include <memory>
#include <mutex>
#include <vector>

namespace mps {

/// Lends each run a `T` of its own, and keeps as many as there have been runs
/// at once.
template <typename T>
class Pool {
  struct GiveBack {
    void operator()(T *item) const {
      std::scoped_lock lock(pool->mutex);
      pool->idle.push_back(item);
    }
    Pool *pool;
  };

public:
  std::unique_ptr<T, GiveBack> borrow() {
    std::scoped_lock lock(mutex);
    if (idle.empty()) {
      // So that giving back cannot fail.
      idle.reserve(all.size() + 1);
      idle.push_back(all.emplace_back(std::make_unique<T>()).get());
    }
    std::unique_ptr<T, GiveBack> loan(idle.back(), {this});
    idle.pop_back();
    return loan;
  }

private:
  std::mutex mutex;
  std::vector<std::unique_ptr<T>> all;
  std::vector<T *> idle;
};

} // namespace mps

#endif // MPS_RUNTIME_CORE_POOL_H
