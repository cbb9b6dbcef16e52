// Keeps a call of the C API apart from the state of the process that makes it.

#ifndef MPS_RUNTIME_API_HOSTCALL_H
#define MPS_RUNTIME_API_HOSTCALL_H

#include "kernels/Base/FloatMode.h"

#include <clocale>

namespace mps {

/// For a scope, the calling thread has the default floating-point mode and the
/// C locale. A fork in another thread waits, so that its child inherits no lock
/// that is held and no work that is half done. These scopes must not nest.
class HostCall {
public:
  HostCall();
  ~HostCall();
  HostCall(const HostCall &) = delete;
  HostCall &operator=(const HostCall &) = delete;

private:
  DefaultFloatMode floatMode;
  locale_t hostLocale;
};

} // namespace mps

#endif // MPS_RUNTIME_API_HOSTCALL_H
