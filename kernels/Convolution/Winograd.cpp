// One task transforms a block of tiles, multiplies each position of them by one
// panel of transformed weights, and transforms the products back.

#include "kernels/Convolution/Winograd.h"

#include "kernels/Base/Threads.h"
#include "kernels/Matmul/PanelProduct.h"

#include <atomic>

namespace mps {

static constexpr int64_t maxSize = 6, maxPanelWidth = 64, tapCount = 9;

static int64_t countTiles(const ConvolutionShape &shape, int64_t side) {
  return shape.batch * divideUp(shape.axes[0].outputExtent, side) *
         divideUp(shape.axes[1].outputExtent, side);
}

int64_t chooseWinogradSide(const ConvolutionShape &shape) {
  // With fewer channels the transforms outweigh the products. With fewer tiles
  // the enlarged weights take longer to read than to use.
  constexpr int64_t minChannels = 32, minTiles = 12;
  auto isPlain3 = [](const ConvolutionAxis &axis) {
    return axis.kernelExtent == 3 && axis.stride == 1 && axis.dilation == 1 &&
           axis.outputExtent >= 4;
  };
  auto fillsVectors = [](int64_t channels) {
    return channels >= minChannels && channels % epilogueLanes == 0;
  };
  if (shape.isTransposed || shape.groups != 1 || shape.axes.size() != 2 ||
      !std::ranges::all_of(shape.axes, isPlain3) ||
      !fillsVectors(shape.inputChannels) || !fillsVectors(shape.outputChannels))
    return 0;
  for (int64_t side : {4, 2})
    if (countTiles(shape, side) >= minTiles)
      return side;
  return 0;
}

using FilterTransform = std::vector<std::array<double, 3>>;

/// Evaluates a filter at each point, over that point's Lagrange denominator.
static FilterTransform getFilterTransform(int64_t side) {
  using simd::winogradFar, simd::winogradNear;
  std::vector<double> points = {0, 1, -1};
  if (side == 4)
    points = {0, winogradNear, -winogradNear, winogradFar, -winogradFar};
  FilterTransform rows;
  for (double point : points) {
    double scale = 1;
    for (double other : points)
      scale /= other == point ? 1 : point - other;
    rows.push_back({scale, scale * point, scale * point * point});
  }
  rows.push_back({0, 0, 1});
  return rows;
}

namespace {

class Winograd final : public WeightedKernel {
public:
  Winograd(const ConvolutionShape &shape, int64_t side, ElementType weightsType,
           std::unique_ptr<WeightedKernel> direct,
           const simd::Routines &routines);

  std::string describe() const override {
    return std::string(routines.name) + " winograd " + std::to_string(side);
  }
  std::string getPackedForm() const override {
    return describe() + " " + direct->getPackedForm();
  }
  bool takesEpilogue() const override { return true; }

  Footprint getFootprint() const override {
    Footprint inner = direct->getFootprint();
    return {
        getOwnWeightBytes() + inner.packedWeightBytes, inner.packScratchBytes,
        std::max(threadCount * getThreadScratchBytes(), inner.runScratchBytes)};
  }

  void packWeights(const void *weights, void *packed,
                   void *scratch) const override;
  void run(const float *input, const void *weights, const Output &output,
           void *scratch) const override;

private:
  struct Tile {
    int64_t image, y, x;
  };

  Tile locate(int64_t tile) const {
    int64_t across = divideUp(shape.axes[1].outputExtent, side);
    int64_t down = divideUp(shape.axes[0].outputExtent, side);
    return {tile / across / down, tile / across % down * side,
            tile % across * side};
  }

  void packPanel(const std::byte *weights, int64_t panel, float *packed) const;
  void transformInput(const float *input, Tile tile, float *transformed) const;
  bool finishTile(const float *products, Tile tile, int64_t panel,
                  const Output &output) const;
  bool runTasks(const float *input, const float *weights, const Output &output,
                int64_t begin, int64_t end, float *scratch) const;

  int64_t getWidth(int64_t panel) const {
    return std::min(routines.panelWidth,
                    shape.outputChannels - panel * routines.panelWidth);
  }
  /// A panel is [position, input channel, width].
  int64_t getPanelOffset(int64_t panel) const {
    return panel * size * size * shape.inputChannels * routines.panelWidth;
  }
  size_t getOwnWeightBytes() const {
    return floatBytes(size * size * shape.inputChannels * shape.outputChannels);
  }
  /// One more cache line keeps the positions out of each other's cache sets.
  int64_t getPositionStride(int64_t channels) const {
    return blockTiles * channels + 16;
  }
  size_t getThreadScratchBytes() const {
    return floatBytes(size * size *
                      (getPositionStride(shape.inputChannels) +
                       getPositionStride(routines.panelWidth)));
  }

  ConvolutionShape shape;
  /// Of an output tile and of an input tile.
  int64_t side, size;
  ElementType weightsType;
  std::unique_ptr<WeightedKernel> direct;
  const simd::Routines &routines;
  int64_t tileCount, panelCount, blockCount, blockTiles;
  PanelProduct wholePanel, lastPanel;
  std::vector<float> zeros;
  int threadCount = getThreadCount();
};

} // namespace

Winograd::Winograd(const ConvolutionShape &shape, int64_t side,
                   ElementType weightsType,
                   std::unique_ptr<WeightedKernel> direct,
                   const simd::Routines &routines)
    : shape(shape), side(side), size(side + 2), weightsType(weightsType),
      direct(std::move(direct)), routines(routines),
      tileCount(countTiles(shape, side)),
      panelCount(divideUp(shape.outputChannels, routines.panelWidth)),
      wholePanel(routines, ElementType::F32, routines.panelWidth),
      lastPanel(routines, ElementType::F32, getWidth(panelCount - 1)),
      zeros(shape.inputChannels) {
  constexpr int64_t minBlockTiles = 30, maxBlockTiles = 48;
  int64_t tileBytes =
      floatBytes(size * size * (shape.inputChannels + routines.panelWidth));
  blockCount = divideUp(tileCount, std::clamp(getL2Bytes() / 2 / tileBytes,
                                              minBlockTiles, maxBlockTiles));
  // Threads with whole blocks transform no input twice.
  if (blockCount > 1 && threadCount <= blockCount)
    blockCount = divideUp(blockCount, threadCount) * threadCount;
  auto getLargestShare = [&](int64_t count) {
    return divideUp(count * panelCount, threadCount) *
           divideUp(tileCount, count);
  };
  // Smaller blocks read the weights more often, so they must even out much.
  constexpr int64_t fewestTiles = 4;
  int64_t mostBlocks =
      std::min(tileCount / fewestTiles, blockCount + threadCount);
  for (int64_t count = blockCount + 1; count <= mostBlocks; ++count)
    if (getLargestShare(count) * 17 < getLargestShare(blockCount) * 16)
      blockCount = count;
  blockTiles = divideUp(tileCount, blockCount);
}

void Winograd::packPanel(const std::byte *weights, int64_t panel,
                         float *packed) const {
  FilterTransform transform = getFilterTransform(side);
  int64_t width = getWidth(panel), depth = shape.inputChannels;
  std::vector<float> filters(width * depth * tapCount);
  routines.widen(weightsType,
                 weights + panel * routines.panelWidth * depth * tapCount *
                               getByteWidth(weightsType),
                 std::ssize(filters), filters.data());
  // The innermost loops run along the filters, in vectors.
  using Lanes = std::array<double, maxPanelWidth>;
  auto combine = [&](const std::array<double, 3> &factors, const Lanes *parts,
                     int64_t stride, auto *target) {
    for (int64_t i = 0; i < width; ++i)
      target[i] = factors[0] * parts[0][i] + factors[1] * parts[stride][i] +
                  factors[2] * parts[2 * stride][i];
  };
  std::array<Lanes, tapCount> taps;
  std::array<Lanes, 3> line;
  for (int64_t channel = 0; channel < depth; ++channel) {
    for (int64_t filter = 0; filter < width; ++filter)
      for (int64_t tap = 0; tap < tapCount; ++tap)
        taps[tap][filter] =
            filters[(filter * depth + channel) * tapCount + tap];
    float *target = packed + channel * width;
    for (const std::array<double, 3> &down : transform) {
      for (size_t x = 0; x < 3; ++x)
        combine(down, &taps[x], 3, line[x].data());
      for (const std::array<double, 3> &across : transform) {
        combine(across, line.data(), 1, target);
        target += depth * width;
      }
    }
  }
}

void Winograd::packWeights(const void *weights, void *packed,
                           void *scratch) const {
  shareOut(panelCount, threadCount, [&](int64_t begin, int64_t end, int) {
    for (int64_t panel = begin; panel < end; ++panel)
      packPanel(static_cast<const std::byte *>(weights), panel,
                static_cast<float *>(packed) + getPanelOffset(panel));
  });
  direct->packWeights(weights, advanceBytes(packed, getOwnWeightBytes()),
                      scratch);
}

void Winograd::transformInput(const float *input, Tile tile,
                              float *transformed) const {
  int64_t height = shape.axes[0].inputExtent, width = shape.axes[1].inputExtent;
  std::array<const float *, maxSize * maxSize> cells;
  for (int64_t row = 0; row < size; ++row) {
    for (int64_t column = 0; column < size; ++column) {
      int64_t y = tile.y + row - shape.axes[0].padBefore;
      int64_t x = tile.x + column - shape.axes[1].padBefore;
      cells[row * size + column] =
          y < 0 || y >= height || x < 0 || x >= width
              ? zeros.data()
              : input + ((tile.image * height + y) * width + x) *
                            shape.inputChannels;
    }
  }
  routines.transformInput(side, {cells.data(), shape.inputChannels, transformed,
                                 getPositionStride(shape.inputChannels)});
}

bool Winograd::finishTile(const float *products, Tile tile, int64_t panel,
                          const Output &output) const {
  constexpr int64_t maxSums = maxPanelWidth * 4 * 4;
  alignas(64) std::array<float, maxSums> sums;
  int64_t columns = getWidth(panel);
  bool isFinite = routines.transformOutput(
      side,
      {products, getPositionStride(routines.panelWidth), columns, sums.data()});
  int64_t height = shape.axes[0].outputExtent;
  int64_t width = shape.axes[1].outputExtent;
  for (int64_t row = 0; row < std::min(side, height - tile.y); ++row)
    output.deliver(&sums[row * side * columns], columns,
                   (tile.image * height + tile.y + row) * width + tile.x,
                   std::min(side, width - tile.x), panel * routines.panelWidth,
                   columns);
  return isFinite;
}

bool Winograd::runTasks(const float *input, const float *weights,
                        const Output &output, int64_t begin, int64_t end,
                        float *scratch) const {
  int64_t depth = shape.inputChannels;
  float *products = scratch + size * size * getPositionStride(depth);
  bool isFinite = true;
  for (int64_t task = begin; task < end; ++task) {
    int64_t block = task / panelCount, panel = task % panelCount;
    int64_t first = tileCount * block / blockCount;
    int64_t count = tileCount * (block + 1) / blockCount - first;
    if (task == begin || panel == 0)
      for (int64_t i = 0; i < count; ++i)
        transformInput(input, locate(first + i), scratch + i * depth);

    int64_t width = getWidth(panel);
    for (int64_t position = 0; position < size * size; ++position)
      (panel + 1 < panelCount ? wholePanel : lastPanel)
          .run({.lhs = scratch + position * getPositionStride(depth),
                .lhsStride = depth,
                .panel =
                    weights + getPanelOffset(panel) + position * depth * width,
                .depth = depth,
                .sums = products +
                        position * getPositionStride(routines.panelWidth),
                .sumsStride = width},
               count, /*reusesSums=*/false,
               [](const float *, int64_t, int64_t) {});
    for (int64_t i = 0; i < count; ++i)
      isFinite &=
          finishTile(products + i * width, locate(first + i), panel, output);
  }
  return isFinite;
}

void Winograd::run(const float *input, const void *weights,
                   const Output &output, void *scratch) const {
  std::atomic<bool> isFinite = true;
  shareOut(blockCount * panelCount, threadCount,
           [&](int64_t begin, int64_t end, int thread) {
             std::byte *own =
                 advanceBytes(scratch, thread * getThreadScratchBytes());
             if (!runTasks(input, static_cast<const float *>(weights), output,
                           begin, end, reinterpret_cast<float *>(own)))
               isFinite = false;
           });
  if (!isFinite)
    direct->run(input,
                static_cast<const std::byte *>(weights) + getOwnWeightBytes(),
                output, scratch);
}

std::unique_ptr<WeightedKernel>
createWinograd(const ConvolutionShape &shape, int64_t side,
               ElementType weightsType, std::unique_ptr<WeightedKernel> direct,
               const simd::Routines &routines) {
  return std::make_unique<Winograd>(shape, side, weightsType, std::move(direct),
                                    routines);
}

} // namespace mps
