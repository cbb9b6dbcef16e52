#include "kernels/Base/Threads.h"
#include "kernels/Primitive/Operations.h"

#include <algorithm>
#include <cstring>

namespace mps {

namespace {

/// The positions that put each row of keys in ascending, stable order.
class SortIndices final : public Primitive {
public:
  explicit SortIndices(const std::vector<int64_t> &shape)
      : outer(shape[0]), length(shape[1]), inner(shape[2]),
        threadCount(static_cast<int>(
            std::min<int64_t>(getThreadCount(), outer * inner))) {}

  size_t getScratchBytes() const override {
    return threadCount * length * sizeof(Entry);
  }
  std::string describe() const override { return "introsort"; }

  void run(std::span<void *const> operands, void *scratch) const override {
    shareOut(outer * inner, threadCount,
             [&](int64_t begin, int64_t end, int thread) {
               for (int64_t row = begin; row < end; ++row) {
                 int64_t first = row / inner * length * inner + row % inner;
                 sortRow(static_cast<const int64_t *>(operands[0]) + first,
                         static_cast<int32_t *>(operands[1]) + first,
                         {static_cast<Entry *>(scratch) + thread * length,
                          static_cast<size_t>(length)});
               }
             });
  }

private:
  /// A key and its position, which breaks ties.
  using Entry = std::pair<int64_t, int32_t>;

  void sortRow(const int64_t *keys, int32_t *positions,
               std::span<Entry> entries) const {
    for (int32_t i = 0; i < length; ++i)
      entries[i] = {keys[i * inner], i};
    std::ranges::sort(entries);
    for (int32_t i = 0; i < length; ++i)
      positions[i * inner] = entries[i].second;
  }

  int64_t outer, length, inner;
  int threadCount;
};

} // namespace

std::unique_ptr<Primitive> createSortIndices(const PrimitiveSpec &spec) {
  const PrimitiveOperand &keys = spec.operands[0],
                         &positions = spec.operands[1];
  require(spec,
          keys.type == ElementType::SI64 && !keys.isPacked &&
              keys.shape.size() == 3,
          "si64 keys of rank 3");
  require(spec,
          positions.type == ElementType::SI32 && positions.shape == keys.shape,
          "si32 positions in the shape of the keys");
  return std::make_unique<SortIndices>(keys.shape);
}

} // namespace mps
