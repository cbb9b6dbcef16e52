#include "kernels/Base/Threads.h"
#include "kernels/Primitive/Operations.h"

#include <algorithm>
#include <cstring>

namespace mps {

namespace {

/// The positions that put each row of keys in ascending, stable order.
class SortIndices final : public Primitive {
public:
  explicit SortIndices(Lines lines)
      : outer(lines.outer), length(lines.length), inner(lines.inner),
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

std::unique_ptr<Primitive> create(const SortSpec &spec, CodeLimits) {
  return std::make_unique<SortIndices>(spec.lines);
}

} // namespace mps
