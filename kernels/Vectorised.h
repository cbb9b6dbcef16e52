#ifndef MPS_KERNELS_VECTORISED_H
#define MPS_KERNELS_VECTORISED_H

/// Compiles a function for several instruction sets; the loader picks one. What
/// it calls must be inlined to benefit.
#ifdef __x86_64__
#define MPS_VECTORISED [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define MPS_VECTORISED
#endif

namespace mps {

/// Inputs may start at any byte.
using UnalignedFloat [[gnu::aligned(1)]] = float;

} // namespace mps

#endif // MPS_KERNELS_VECTORISED_H
