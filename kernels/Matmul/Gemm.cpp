// The right matrix is cut into panels a few vectors wide, in its own element
// type. One task multiplies a block of rows, which stays in L2, by one panel.

#include "kernels/Matmul/Gemm.h"

#include "kernels/Base/Threads.h"
#include "kernels/Matmul/CodeStrips.h"
#include "kernels/Matmul/GemmTasks.h"
#include "kernels/Matmul/PanelProduct.h"

#include <bit>

namespace mps {

/// Enough rows to pay for fetching a panel, and few enough for their sums.
static constexpr int64_t minBlockRows = 128, maxBlockRows = 384;

namespace {

class Gemm final : public GemmKernel {
public:
  Gemm(GemmProblem problem, const simd::Routines &routines);

  std::string describe() const override {
    return std::string(routines.name) + (codes ? " gemm, coded" : " gemm");
  }

  Footprint getFootprint() const override {
    return {.packedWeightBytes = codes ? codes->getBytes()
                                 : problem.packsRhs
                                     ? matrixCount * getMatrixBytes()
                                     : 0,
            .runScratchBytes =
                threadCount * getThreadScratchBytes() +
                (splitsDepth ? floatBytes(divideUp(problem.depth, depthBlock) *
                                          problem.rows * problem.columns)
                             : 0),
            .rowScratchBytes = productCount == 1 ? getThreadScratchBytes() : 0};
  }

  std::string getPackedForm() const override;

  bool takesEpilogue() const override {
    return std::ranges::all_of(problem.batch, [](const GemmBatchAxis &axis) {
      return axis.columnStep % epilogueLanes == 0;
    });
  }

  void packWeights(const void *weights, void *packed,
                   void *scratch) const override;
  void run(const float *input, const void *weights, const Output &output,
           void *scratch) const override;
  void runRows(const float *input, const void *weights, const Output &output,
               RowRange rows, void *scratch) const override {
    runPart(input, weights, output, rows, problem.columns, problem.depth,
            scratch);
  }
  void runPart(const float *input, const void *weights, const Output &output,
               RowRange rows, int64_t columns, int64_t depth,
               void *scratch) const override;

private:
  /// Rows of the left matrix that lie in memory.
  struct RowBlock {
    const float *data = nullptr;
    int64_t stride = 0, first = 0, count = 0, depth = 0;
    /// The sums are of the steps from this one up to `depth`.
    int64_t firstStep = 0;
  };

  void chooseBlocks();
  int64_t locateMatrix(int64_t matrix) const;
  RowBlock getRows(const float *input, RowRange rows, void *scratch) const;
  void packPanel(const void *weights, int64_t offset, int64_t panel,
                 int64_t firstStep, int64_t depth, std::byte *target) const;
  void multiply(const RowBlock &rows, const void *weights,
                const GemmPlace &place, int64_t panel, const Output &output,
                void *scratch) const;

  void runSplit(const float *input, const void *weights, const Output &output,
                void *scratch) const;
  void multiplyRow(const RowBlock &row, const void *weights,
                   const GemmPlace &place, int64_t panel,
                   const Output &output) const;

  const PanelProduct &getProduct(int64_t panel) const {
    return panel + 1 < panelCount ? wholePanel : lastPanel;
  }
  int64_t getColumnCount(int64_t panel) const {
    return std::min(routines.panelWidth,
                    problem.columns - panel * routines.panelWidth);
  }
  size_t getPanelOffset(int64_t matrix, int64_t panel) const {
    return matrix * getMatrixBytes() +
           panel * wholePanel.getPanelBytes(problem.depth);
  }
  size_t getMatrixBytes() const {
    return (panelCount - 1) * wholePanel.getPanelBytes(problem.depth) +
           lastPanel.getPanelBytes(problem.depth);
  }
  bool copiesRows() const {
    return problem.makeRows || problem.lhsDepthStride != 1;
  }

  // A thread's scratch holds sums, a panel's block, and rows.
  size_t getSumsBytes() const {
    return floatBytes(blockRows * routines.panelWidth);
  }
  size_t getPanelScratchBytes() const {
    return alignScratch(wholePanel.getPanelBytes(
        std::min(codes ? codes->getPaddedDepth() : problem.depth, depthBlock)));
  }
  size_t getThreadScratchBytes() const {
    return getSumsBytes() + getPanelScratchBytes() +
           (copiesRows() ? alignScratch(floatBytes(blockRows * problem.depth))
                         : 0);
  }

  GemmProblem problem;
  const simd::Routines &routines;
  int64_t panelCount;
  PanelProduct wholePanel, lastPanel;
  size_t rhsElementBytes;
  /// The products of the batch, and the distinct right matrices among them.
  int64_t productCount = 1, matrixCount = 1;
  int64_t blockCount = 1, blockRows = 1;
  int threadCount = 1;
  /// There are too few panels and rows for the threads.
  bool splitsDepth = false;
  /// Each block of a panel is widened from these when it is needed.
  std::optional<CodeStrips> codes;
  simd::CodeFunction widenCodes = nullptr;
};

} // namespace

Gemm::Gemm(GemmProblem given, const simd::Routines &routines)
    : problem(std::move(given)), routines(routines),
      panelCount(divideUp(problem.columns, routines.panelWidth)),
      wholePanel(routines, problem.rhsType, routines.panelWidth),
      lastPanel(routines, problem.rhsType,
                problem.coding ? divideUp(getColumnCount(panelCount - 1),
                                          simd::stripColumns) *
                                     simd::stripColumns
                               : getColumnCount(panelCount - 1)),
      rhsElementBytes(getByteWidth(problem.rhsType)) {
  for (const GemmBatchAxis &axis : problem.batch) {
    productCount *= axis.extent;
    matrixCount *= axis.rhsStride == 0 ? 1 : axis.extent;
  }
  if (problem.coding)
    widenCodes = routines.getCodeFunction(
        codes.emplace(problem.coding, problem.depth, problem.columns)
            .getFormat());
  chooseBlocks();
}

void Gemm::chooseBlocks() {
  // Few rows or columns take as long as a tile's worth.
  double work = static_cast<double>(productCount) * problem.depth *
                std::max<int64_t>(problem.rows, 4) *
                std::max(problem.columns, routines.lanes);
  threadCount = chooseThreadCount(work, gemmWorkPerThread);

  int64_t fitting = getL2Bytes() / 2 / floatBytes(problem.depth);
  // Rows that are copied out are written as well as read.
  int64_t wanted = copiesRows()
                       ? std::clamp(fitting / 4, minBlockRows / 2, maxBlockRows)
                       : std::clamp(fitting, minBlockRows, maxBlockRows);
  // Threads share out the larger operand, so that each reads only its part.
  bool sharesRows = productCount == 1 && (problem.rows > problem.columns ||
                                          problem.rows > wanted * threadCount);
  blockCount = chooseBlockCount(problem.rows, wanted, productCount * panelCount,
                                sharesRows, threadCount);
  splitsDepth =
      productCount * blockCount == 1 && problem.depth > depthBlock &&
      !copiesRows() &&
      divideUp(panelCount, threadCount) * threadCount * 8 > panelCount * 9;
  blockRows = divideUp(problem.rows, blockCount);
}

std::string Gemm::getPackedForm() const {
  if (codes)
    return codes->getForm();
  std::string form = describe() + " " + std::string(getName(problem.rhsType));
  auto append = [&](std::initializer_list<int64_t> numbers) {
    for (int64_t number : numbers)
      form += " " + std::to_string(number);
  };
  append({problem.depth, problem.columns,
          std::bit_cast<int32_t>(problem.rhsScale)});
  for (const AxisStrides &axis : {problem.rhsDepth, problem.rhsColumns})
    append({axis.stride, axis.runLength, axis.runStride});
  for (const GemmBatchAxis &axis : problem.batch)
    if (axis.rhsStride != 0)
      append({axis.extent, axis.rhsStride});
  return form;
}

GemmPlace GemmProblem::locate(int64_t product) const {
  GemmPlace place;
  int64_t matrixStride = 1;
  for (size_t i = batch.size(); i-- > 0;) {
    const GemmBatchAxis &axis = batch[i];
    int64_t index = product % axis.extent;
    product /= axis.extent;
    place.lhs += index * axis.lhsStride;
    place.rhs += index * axis.rhsStride;
    place.row += index * axis.rowStep;
    place.column += index * axis.columnStep;
    if (axis.rhsStride != 0) {
      place.matrix += index * matrixStride;
      matrixStride *= axis.extent;
    }
  }
  return place;
}

int64_t Gemm::locateMatrix(int64_t matrix) const {
  int64_t offset = 0;
  for (size_t i = problem.batch.size(); i-- > 0;) {
    const GemmBatchAxis &axis = problem.batch[i];
    if (axis.rhsStride != 0) {
      offset += matrix % axis.extent * axis.rhsStride;
      matrix /= axis.extent;
    }
  }
  return offset;
}

/// How many of `count` indices from `first` on are evenly spaced.
static int64_t countInRun(const AxisStrides &axis, int64_t first,
                          int64_t count) {
  return axis.runLength == 0
             ? count
             : std::min(count, axis.runLength - first % axis.runLength);
}

void Gemm::packPanel(const void *weights, int64_t offset, int64_t panel,
                     int64_t firstStep, int64_t depth,
                     std::byte *target) const {
  int64_t width = getProduct(panel).getWidth();
  int64_t firstColumn = panel * routines.panelWidth;
  int64_t columns = getColumnCount(panel);
  if (columns < width)
    std::memset(target, 0, depth * width * rhsElementBytes);
  for (int64_t k = 0, steps = 0; k < depth; k += steps) {
    steps = countInRun(problem.rhsDepth, firstStep + k, depth - k);
    for (int64_t n = 0, count = 0; n < columns; n += count) {
      count = countInRun(problem.rhsColumns, firstColumn + n, columns - n);
      int64_t source = offset + problem.rhsDepth.getOffset(firstStep + k) +
                       problem.rhsColumns.getOffset(firstColumn + n);
      routines.copyMatrix(
          {static_cast<const std::byte *>(weights) + source * rhsElementBytes,
           problem.rhsDepth.stride, problem.rhsColumns.stride, steps, count,
           target + (k * width + n) * rhsElementBytes, width, rhsElementBytes});
    }
  }
  if (float scale = problem.rhsScale; scale != 1)
    for (float &element :
         std::span(reinterpret_cast<float *>(target), depth * width))
      element *= scale;
}

void Gemm::packWeights(const void *weights, void *packed, void *) const {
  if (codes) {
    codes->pack(weights, packed);
    return;
  }
  shareOut(matrixCount * panelCount, getThreadCount(),
           [&](int64_t begin, int64_t end, int) {
             for (int64_t i = begin; i < end; ++i) {
               int64_t matrix = i / panelCount, panel = i % panelCount;
               packPanel(weights, locateMatrix(matrix), panel, 0, problem.depth,
                         advanceBytes(packed, getPanelOffset(matrix, panel)));
             }
           });
}

Gemm::RowBlock Gemm::getRows(const float *input, RowRange rows,
                             void *scratch) const {
  int64_t first = rows.begin, count = rows.size();
  if (!copiesRows())
    return {input + first * problem.lhsRowStride, problem.lhsRowStride, first,
            count, problem.depth};
  auto *copy = reinterpret_cast<float *>(
      advanceBytes(scratch, getSumsBytes() + getPanelScratchBytes()));
  if (problem.makeRows)
    problem.makeRows(input, first, count, copy, problem.depth);
  else
    routines.copyMatrix({input + first * problem.lhsRowStride,
                         problem.lhsRowStride, problem.lhsDepthStride, count,
                         problem.depth, copy, problem.depth, sizeof(float)});
  return {copy, problem.depth, first, count, problem.depth};
}

void Gemm::multiply(const RowBlock &rows, const void *weights,
                    const GemmPlace &place, int64_t panel, const Output &output,
                    void *scratch) const {
  const PanelProduct &product = getProduct(panel);
  int64_t firstRow = place.row + rows.first;
  int64_t firstColumn = place.column + panel * routines.panelWidth;
  int64_t columns = getColumnCount(panel);
  bool isOneBlock = rows.depth - rows.firstStep <= depthBlock;
  bool isDirect = output.matrix && columns == product.getWidth() && isOneBlock;

  simd::TileProduct tile{
      .lhsStride = rows.stride,
      .sums = isDirect ? output.matrix + firstRow * output.columns + firstColumn
                       : static_cast<float *>(scratch),
      .sumsStride = isDirect ? output.columns : product.getWidth()};
  for (int64_t k = rows.firstStep; k < rows.depth; k += depthBlock) {
    tile.lhs = rows.data + k;
    tile.depth = std::min(depthBlock, rows.depth - k);
    tile.accumulates = k > rows.firstStep;
    if (codes) {
      auto *block =
          reinterpret_cast<float *>(advanceBytes(scratch, getSumsBytes()));
      int64_t count = routines.panelWidth / simd::stripColumns;
      widenCodes({codes->get(weights, panel * count, count), k, tile.depth,
                  nullptr, block, product.getWidth()});
      tile.panel = block;
    } else if (problem.packsRhs) {
      tile.panel = static_cast<const std::byte *>(weights) +
                   getPanelOffset(place.matrix, panel) +
                   product.getPanelBytes(k);
    } else {
      std::byte *block = advanceBytes(scratch, getSumsBytes());
      packPanel(weights, place.rhs, panel, k, tile.depth, block);
      tile.panel = block;
    }
    bool delivers = !isDirect && k + depthBlock >= rows.depth;
    product.run(tile, rows.count, /*reusesSums=*/!isDirect && isOneBlock,
                [&](const float *sums, int64_t row, int64_t count) {
                  if (delivers)
                    output.deliver(sums, tile.sumsStride, firstRow + row, count,
                                   firstColumn, columns);
                });
  }
}

/// Takes as many panels at once as fill simd::rowVectors.
void Gemm::multiplyRow(const RowBlock &row, const void *weights,
                       const GemmPlace &place, int64_t panel,
                       const Output &output) const {
  std::array<float, size_t{simd::rowVectors} * simd::fixedLanes> sums;
  const auto *panels = static_cast<const std::byte *>(weights) +
                       getPanelOffset(place.matrix, panel);
  for (int64_t k = 0; k < problem.depth; k += depthBlock)
    routines.multiplyRow(
        problem.rhsType,
        {row.data + k, panels + wholePanel.getPanelBytes(k),
         static_cast<size_t>(wholePanel.getPanelBytes(problem.depth)),
         std::min(depthBlock, problem.depth - k), sums.data(), k > 0});
  int64_t columns = simd::rowVectors * routines.lanes;
  output.deliver(sums.data(), columns, place.row + row.first, 1,
                 place.column + panel * routines.panelWidth, columns);
}

/// The sums of the blocks of depth are added in their usual order, so the bits
/// stay the same.
void Gemm::runSplit(const float *input, const void *weights,
                    const Output &output, void *scratch) const {
  int64_t count = divideUp(problem.depth, depthBlock),
          size = problem.rows * problem.columns;
  auto *sums = reinterpret_cast<float *>(
      advanceBytes(scratch, threadCount * getThreadScratchBytes()));
  shareOut(panelCount * count, threadCount,
           [&](int64_t begin, int64_t end, int thread) {
             std::byte *own =
                 advanceBytes(scratch, thread * getThreadScratchBytes());
             RowBlock rows = getRows(input, {0, problem.rows}, own);
             for (int64_t task = begin; task < end; ++task) {
               rows.firstStep = task % count * depthBlock;
               rows.depth =
                   std::min(rows.firstStep + depthBlock, problem.depth);
               multiply(rows, weights, GemmPlace(), task / count,
                        {problem.columns, sums + task % count * size}, own);
             }
           });
  for (int64_t block = 1; block < count; ++block)
    std::transform(sums, sums + size, sums + block * size, sums, std::plus());
  output.deliver(sums, problem.columns, 0, problem.rows, 0, problem.columns);
}

void Gemm::run(const float *input, const void *weights, const Output &output,
               void *scratch) const {
  if (splitsDepth) {
    runSplit(input, weights, output, scratch);
    return;
  }
  int64_t rowPanels = simd::rowVectors * routines.lanes / routines.panelWidth;
  shareOut(productCount * blockCount * panelCount, threadCount,
           [&](int64_t begin, int64_t end, int thread) {
             std::byte *own =
                 advanceBytes(scratch, thread * getThreadScratchBytes());
             GemmPlace place;
             RowBlock rows;
             for (int64_t task = begin; task < end; ++task) {
               int64_t block = task / panelCount, panel = task % panelCount;
               if (task == begin || panel == 0) {
                 place = problem.locate(block / blockCount);
                 rows = getRows(
                     input + place.lhs,
                     getPart({0, problem.rows}, block % blockCount, blockCount),
                     own);
               }
               if (problem.rows == 1 && problem.packsRhs && !codes &&
                   task + rowPanels <= end &&
                   (panel + rowPanels) * routines.panelWidth <=
                       problem.columns) {
                 multiplyRow(rows, weights, place, panel, output);
                 task += rowPanels - 1;
               } else {
                 multiply(rows, weights, place, panel, output, own);
               }
             }
           });
}

void Gemm::runPart(const float *input, const void *weights,
                   const Output &output, RowRange rows, int64_t columns,
                   int64_t depth, void *scratch) const {
  int64_t count = divideUp(rows.size(), blockRows);
  for (int64_t i = 0; i < count; ++i) {
    RowBlock block = getRows(input, getPart(rows, i, count), scratch);
    block.depth = depth;
    for (int64_t panel = 0; panel * routines.panelWidth < columns; ++panel)
      multiply(block, weights, GemmPlace(), panel, output, scratch);
  }
}

std::unique_ptr<GemmKernel> createGemm(GemmProblem problem,
                                       const simd::Routines &routines) {
  return std::make_unique<Gemm>(std::move(problem), routines);
}

} // namespace mps
