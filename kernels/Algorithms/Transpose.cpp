// A copy whose source is contiguous along another axis than its last. Squares
// are transposed in registers, where generated code would gather.

#include "kernels/Base/Layout.h"
#include "kernels/Base/Threads.h"
#include "kernels/Primitive/Operations.h"

#include <algorithm>
#include <atomic>

namespace mps {
namespace {

class Transpose final : public Primitive {
public:
  Transpose(const TransposeSpec &spec, CodeLimits limits);

  std::string describe() const override { return routines.name; }
  size_t getScratchBytes() const override {
    return isStaged ? threadCount * getStageBytes() : 0;
  }

  void run(std::span<void *const> operands, void *scratch) const override {
    shareOut(multiplyAll(taskCounts), threadCount,
             [&](int64_t begin, int64_t end, int thread) {
               for (int64_t task = begin; task < end; ++task)
                 copyTile(static_cast<const std::byte *>(operands[0]),
                          static_cast<std::byte *>(operands[1]), task,
                          advanceBytes(scratch, thread * getStageBytes()));
             });
  }

private:
  /// The padding keeps a stage's rows out of each other's cache sets.
  int64_t getStageStride() const { return tile.back() + 64 / elementBytes; }
  size_t getStageBytes() const {
    return alignScratch(tile[rowAxis] * getStageStride() * elementBytes);
  }
  void copyTile(const std::byte *from, std::byte *to, int64_t task,
                std::byte *stage) const;

  const simd::Routines &routines;
  Layout source, target;
  int64_t offset, elementBytes;
  /// The axis along which the source is contiguous.
  size_t rowAxis;
  std::vector<int64_t> tile, taskCounts;
  /// The result is too large to stay in the cache. Each tile is then built in
  /// the cache, and streamed out in long runs.
  bool isStaged;
  int threadCount = getThreadCount();
};

} // namespace

Transpose::Transpose(const TransposeSpec &spec, CodeLimits limits)
    : routines(getRoutines(limits)), source{spec.shape, spec.strides},
      target(Layout::rowMajor(source.shape)), offset(spec.offset),
      elementBytes(spec.elementBytes),
      rowAxis(std::ranges::find(source.strides, 1) - source.strides.begin()),
      tile(source.shape.size(), 1) {
  constexpr int64_t runBytes = 1024, stagedRows = 1024, minTileBytes = 16384,
                    maxCachedBytes = 16 << 20;
  int64_t rows = source.shape[rowAxis], columns = source.shape.back();
  isStaged = rows >= routines.lanes && columns >= routines.lanes &&
             multiplyAll(source.shape) * elementBytes > maxCachedBytes;
  // Reads from memory gain more from long runs than streamed writes do.
  int64_t readBytes = isStaged ? stagedRows * elementBytes : runBytes;
  int64_t writtenBytes = isStaged ? runBytes / 2 : runBytes;
  tile[rowAxis] = std::min(rows, std::max(readBytes, minTileBytes / columns) /
                                     elementBytes);
  tile.back() = std::min(columns, std::max(writtenBytes, minTileBytes / rows) /
                                      elementBytes);
  for (size_t axis = 0; axis < tile.size(); ++axis)
    taskCounts.push_back(divideUp(source.shape[axis], tile[axis]));
}

void Transpose::copyTile(const std::byte *from, std::byte *to, int64_t task,
                         std::byte *stage) const {
  int64_t rows = 0, columns = 0;
  from += offset * elementBytes;
  for (size_t axis = tile.size(); axis-- > 0;) {
    int64_t first = task % taskCounts[axis] * tile[axis];
    task /= taskCounts[axis];
    from += first * source.strides[axis] * elementBytes;
    to += first * target.strides[axis] * elementBytes;
    int64_t extent = std::min(tile[axis], source.shape[axis] - first);
    if (axis == rowAxis)
      rows = extent;
    else if (axis + 1 == tile.size())
      columns = extent;
  }
  int64_t stride = target.strides[rowAxis];
  routines.copyMatrix({from, 1, source.strides.back(), rows, columns,
                       isStaged ? stage : to,
                       isStaged ? getStageStride() : stride,
                       static_cast<size_t>(elementBytes)});
  if (!isStaged)
    return;
  for (int64_t row = 0; row < rows; ++row)
    routines.stream(stage + row * getStageStride() * elementBytes,
                    columns * elementBytes, to + row * stride * elementBytes);
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

std::unique_ptr<Primitive> create(const TransposeSpec &spec,
                                  CodeLimits limits) {
  require(spec.elementBytes == 2 || spec.elementBytes == 4,
          "elements of 2 or 4 bytes");
  require(spec.shape.size() >= 2 && spec.strides.size() == spec.shape.size() &&
              std::ranges::find(spec.strides, 1) < spec.strides.end() - 1,
          "a stride for each axis, and one of 1 before the last");
  int64_t last = spec.offset;
  for (size_t axis = 0; axis < spec.shape.size(); ++axis)
    last += (spec.shape[axis] - 1) * spec.strides[axis];
  require(spec.offset >= 0 && std::ranges::min(spec.strides) >= 0 &&
              last < spec.inputElements,
          "strides that stay within the input");
  return std::make_unique<Transpose>(spec, limits);
}

} // namespace mps
