// Portable vectors. Every function of this folder is either always inlined or a
// template of a `Target`, so that the linker cannot give a caller the code of
// another instruction set. A target is a struct like those of Baseline.cpp.

#ifndef MPS_KERNELS_SIMD_VECTOR_H
#define MPS_KERNELS_SIMD_VECTOR_H

#include <cstdint>

#define MPS_INLINE [[gnu::always_inline]] inline

namespace mps::simd {

template <typename Element, int Lanes>
using Vector [[clang::ext_vector_type(Lanes)]] = Element;

template <int Lanes>
using Floats = Vector<float, Lanes>;

/// One lane for each column of a strip; see CodeRoutines.h.
using StripFloats = Floats<16>;
using StripWords = Vector<uint32_t, 16>;
using StripInts = Vector<int32_t, 16>;

enum class Fma : uint8_t { Native, Emulated, Unfused };

/// Tags for the formats that weights are stored in.
struct F32 {
  using Bits = uint32_t;
};
struct F16 {
  using Bits = uint16_t;
};
struct BF16 {
  using Bits = uint16_t;
};

/// Memory may have any alignment.
template <typename Value>
MPS_INLINE Value load(const void *memory) {
  Value value;
  __builtin_memcpy(&value, memory, sizeof(value));
  return value;
}

template <typename Value>
MPS_INLINE void store(void *memory, Value value) {
  __builtin_memcpy(memory, &value, sizeof(value));
}

template <typename Element, int Lanes, typename From>
MPS_INLINE Vector<Element, Lanes> convert(Vector<From, Lanes> x) {
  return __builtin_convertvector(x, Vector<Element, Lanes>);
}

template <typename Target, int Lanes>
MPS_INLINE Floats<Lanes> loadWidened(F32, const void *memory) {
  return load<Floats<Lanes>>(memory);
}

template <typename Target, int Lanes>
MPS_INLINE Floats<Lanes> loadWidened(BF16, const void *memory) {
  auto bits = convert<uint32_t>(load<Vector<uint16_t, Lanes>>(memory));
  return __builtin_bit_cast(Floats<Lanes>, bits << 16);
}

template <typename Target, int Lanes>
MPS_INLINE Floats<Lanes> loadWidened(F16, const void *memory) {
  if constexpr (Target::convertsHalves) {
    return convert<float>(load<Vector<_Float16, Lanes>>(memory));
  } else {
    using Words = Vector<uint32_t, Lanes>;
    Words bits = convert<uint32_t>(load<Vector<uint16_t, Lanes>>(memory));
    Words size = (bits & 0x7fff) << 13;
    // Scaling corrects the exponent's bias, and normalises subnormals.
    Words scaled = __builtin_bit_cast(
        Words, __builtin_bit_cast(Floats<Lanes>, size) * 0x1p112F);
    Words wide = size >= 0x0f800000 ? size | 0x7f800000 : scaled;
    return __builtin_bit_cast(Floats<Lanes>, wide | (bits & 0x8000) << 16);
  }
}

/// The product of two floats is exact as a double. If the sum is then rounded
/// to odd, rounding it again to f32 gives what one rounding would.
template <int Lanes>
MPS_INLINE Floats<Lanes> emulateFma(Floats<Lanes> a, Floats<Lanes> b,
                                    Floats<Lanes> c) {
  using Doubles = Vector<double, Lanes>;
  using Words = Vector<uint64_t, Lanes>;
  Doubles product = convert<double>(a) * convert<double>(b);
  Doubles addend = convert<double>(c);
  Doubles sum = product + addend;
  Doubles kept = sum - product;
  Doubles error = (product - (sum - kept)) + (addend - kept);
  Words bits = __builtin_bit_cast(Words, sum);
  Words overshoots = (bits ^ __builtin_bit_cast(Words, error)) >> 63;
  // An error of NaN, from an infinite sum, is neither.
  auto isInexact = (error < 0) | (error > 0);
  bits = isInexact ? (bits - overshoots) | 1 : bits;
  return convert<float>(__builtin_bit_cast(Doubles, bits));
}

/// a * b + c.
template <typename Target, int Lanes>
MPS_INLINE Floats<Lanes> multiplyAdd(Floats<Lanes> a, Floats<Lanes> b,
                                     Floats<Lanes> c) {
  if constexpr (Target::fma == Fma::Native)
    return __builtin_elementwise_fma(a, b, c);
  else if constexpr (Target::fma == Fma::Emulated)
    return emulateFma(a, b, c);
  else
    return a * b + c;
}

template <typename Target, int Lanes>
MPS_INLINE Floats<Lanes> multiplyAdd(float a, Floats<Lanes> b,
                                     Floats<Lanes> c) {
  return multiplyAdd<Target>(Floats<Lanes>(a), b, c);
}

} // namespace mps::simd

#endif // MPS_KERNELS_SIMD_VECTOR_H
