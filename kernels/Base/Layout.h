#ifndef MPS_KERNELS_BASE_LAYOUT_H
#define MPS_KERNELS_BASE_LAYOUT_H

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

namespace mps {

/// Where the elements of an f32 tensor lie. Strides count elements.
struct Layout {
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;

  static Layout rowMajor(const std::vector<int64_t> &shape) {
    std::vector<int64_t> strides(shape.size());
    std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(),
                        int64_t{1}, std::multiplies());
    return {shape, strides};
  }

  /// A tensor that is stored with its last two axes exchanged.
  static Layout columnMajor(const std::vector<int64_t> &shape) {
    Layout layout = rowMajor(shape);
    layout.strides.end()[-2] = 1;
    layout.strides.back() = shape.end()[-2];
    return layout;
  }
};

inline int64_t multiplyAll(std::span<const int64_t> extents) {
  return std::reduce(extents.begin(), extents.end(), int64_t{1},
                     std::multiplies());
}

inline int64_t divideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

/// The bytes of `count` floats.
inline size_t floatBytes(int64_t count) { return count * sizeof(float); }

/// Given `float` pointers, memcpy would take them to be aligned.
inline void copyUnalignedFloats(const void *source, int64_t count,
                                void *target) {
  std::memcpy(target, source, floatBytes(count));
}

/// Rounds up the size of one part of a scratch buffer, to align the next.
inline size_t alignScratch(size_t bytes) { return (bytes + 63) / 64 * 64; }

inline std::byte *advanceBytes(void *memory, size_t bytes) {
  return static_cast<std::byte *>(memory) + bytes;
}

} // namespace mps

#endif // MPS_KERNELS_BASE_LAYOUT_H
