// Results must not depend on the floating-point mode of the calling thread.

#ifndef MPS_KERNELS_BASE_FLOATMODE_H
#define MPS_KERNELS_BASE_FLOATMODE_H

#include <cfenv>
#include <cstdint>

namespace mps {

/// For a scope, the calling thread rounds to nearest, keeps subnormals and
/// traps on nothing. Its own mode and flags then come back.
class DefaultFloatMode {
public:
  DefaultFloatMode();
  ~DefaultFloatMode();
  DefaultFloatMode(const DefaultFloatMode &) = delete;
  DefaultFloatMode &operator=(const DefaultFloatMode &) = delete;

  /// Whether the thread was in this mode already.
  bool wasDefault() const { return !isChanged; }

private:
  bool isChanged;
#ifdef __x86_64__
  uint32_t vectorState;
  /// Saving this takes long, so it is done only if the mode must change.
  std::fenv_t environment;
#else
  uint64_t control, status;
#endif
};

#ifdef __x86_64__

inline DefaultFloatMode::DefaultFloatMode() {
  constexpr uint32_t vectorFlags = 0x3f, vectorDefault = 0x1f80;
  constexpr uint16_t x87Default = 0x37f;
  uint16_t x87Control = 0;
  asm volatile("stmxcsr %0; fnstcw %1" : "=m"(vectorState), "=m"(x87Control));
  isChanged =
      (vectorState & ~vectorFlags) != vectorDefault || x87Control != x87Default;
  if (isChanged) {
    std::fegetenv(&environment);
    std::fesetenv(FE_DFL_ENV);
  }
}

inline DefaultFloatMode::~DefaultFloatMode() {
  if (isChanged)
    std::fesetenv(&environment);
  else
    asm volatile("ldmxcsr %0" : : "m"(vectorState) : "memory");
}

#else

// fesetenv would leave the bits for f16 and for the default NaN as they are.
inline DefaultFloatMode::DefaultFloatMode() {
  asm volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(control), "=r"(status));
  isChanged = control != 0;
  if (isChanged)
    asm volatile("msr fpcr, xzr" : : : "memory");
}

inline DefaultFloatMode::~DefaultFloatMode() {
  asm volatile("msr fpsr, %0" : : "r"(status) : "memory");
  if (isChanged)
    asm volatile("msr fpcr, %0" : : "r"(control) : "memory");
}

#endif

} // namespace mps

#endif // MPS_KERNELS_BASE_FLOATMODE_H
