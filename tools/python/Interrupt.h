#ifndef MPS_TOOLS_PYTHON_INTERRUPT_H
#define MPS_TOOLS_PYTHON_INTERRUPT_H

#include <csignal>

namespace mps {

/// For a scope, Ctrl-C sets a flag as well as telling Python. Python itself can
/// act on it only under its lock, which a run must not take: a fork in another
/// thread holds that while it waits for the run.
class InterruptWatch {
public:
  /// Needs Python's lock. It watches only where Ctrl-C would raise
  /// KeyboardInterrupt: on the main thread, under Python's own handler.
  InterruptWatch();
  ~InterruptWatch();
  InterruptWatch(const InterruptWatch &) = delete;
  InterruptWatch &operator=(const InterruptWatch &) = delete;

  /// Null unless it watches.
  const volatile std::sig_atomic_t *getFlag() const { return flag; }

private:
  const volatile std::sig_atomic_t *flag = nullptr;
};

} // namespace mps

#endif // MPS_TOOLS_PYTHON_INTERRUPT_H
