// Reading a mapped file past its end, once it has been cut, raises SIGBUS.

#ifndef MPS_RUNTIME_IO_BUSERRORGUARD_H
#define MPS_RUNTIME_IO_BUSERRORGUARD_H

#include <string_view>

namespace mps {

/// While it lives, a SIGBUS in the mapping turns all of that into zeros, and
/// the reader goes on. Any other goes to the handler that the process had.
class BusErrorGuard {
public:
  explicit BusErrorGuard(std::string_view mapping);
  ~BusErrorGuard();
  BusErrorGuard(const BusErrorGuard &) = delete;
  BusErrorGuard &operator=(const BusErrorGuard &) = delete;

  bool hasFaulted() const;

  struct Slot;

private:
  Slot &slot;
};

} // namespace mps

#endif // MPS_RUNTIME_IO_BUSERRORGUARD_H
