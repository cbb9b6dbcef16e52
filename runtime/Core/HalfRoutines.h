// The conversions that LLVM calls on a CPU without an instruction for them.
// Not every system's libgcc has them. They round to nearest even, and make a
// NaN quiet while keeping its leading bits, as the instructions do.

#ifndef MPS_RUNTIME_CORE_HALFROUTINES_H
#define MPS_RUNTIME_CORE_HALFROUTINES_H

// A bf16 travels in the same register as a _Float16.
// NOLINTBEGIN(readability-identifier-naming): LLVM's names.
#pragma GCC visibility push(hidden)
extern "C" {
float __extendhfsf2(_Float16 value);
double __extendhfdf2(_Float16 value);
_Float16 __truncsfhf2(float value);
_Float16 __truncdfhf2(double value);
_Float16 __truncsfbf2(float value);
_Float16 __truncdfbf2(double value);
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

#endif // MPS_RUNTIME_CORE_HALFROUTINES_H
