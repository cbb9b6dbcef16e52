#include "kernels/Convolution/OverlapAdd.h"

#include "kernels/Base/Threads.h"
#include "kernels/Convolution/TapSum.h"
#include "kernels/Matmul/Gemm.h"
#include "kernels/Primitive/RowWindow.h"

namespace mps {
namespace {

class OverlapAdd final : public WeightedKernel {
public:
  OverlapAdd(const ConvolutionShape &shape, const ContractionInput &weights,
             const simd::Routines &routines);

  std::string describe() const override {
    return product->describe() + " + overlap-add" +
           (bandCount != 0 ? " in bands" : "");
  }
  std::string getPackedForm() const override {
    return product->getPackedForm();
  }
  bool takesEpilogue() const override { return true; }
  Footprint getFootprint() const override;

  void packWeights(const void *weights, void *packed,
                   void *scratch) const override {
    product->packWeights(weights, packed, scratch);
  }
  void run(const float *input, const void *weights, const Output &output,
           void *scratch) const override;

private:
  void chooseBands(int64_t sourceCells);
  RowRange getBand(int64_t band) const {
    int64_t lines = rows.rowCount / rows.resultLineRows;
    return {lines * band / bandCount * rows.resultLineRows,
            lines * (band + 1) / bandCount * rows.resultLineRows};
  }
  void runBands(int64_t begin, int64_t end, const float *input,
                const void *weights, const Output &output,
                std::byte *scratch) const;

  std::unique_ptr<WeightedKernel> product, sum;
  RowMap rows;
  int64_t columns;
  /// Without bands, all the products are made before any is added.
  int64_t bandCount = 0;
  /// Of all the products, or of those that a thread holds for one band.
  size_t productBytes;
  size_t threadScratchBytes = 0;
  int threadCount = getThreadCount();
};

} // namespace

OverlapAdd::OverlapAdd(const ConvolutionShape &shape,
                       const ContractionInput &weights,
                       const simd::Routines &routines)
    : sum(createTapAdder(shape, routines)), rows(RowMap::of(shape)),
      columns(shape.getTapCount() * shape.getResultChannels()),
      productBytes(alignScratch(floatBytes(shape.getSourceCells() * columns))) {
  // The weights are [O, C, taps], and a column is a tap and a result channel.
  int64_t sourceStride = shape.getTapCount();
  int64_t resultStride = shape.inputChannels * shape.getTapCount();
  if (shape.isTransposed)
    std::swap(sourceStride, resultStride);
  product =
      createGemm({.rows = shape.getSourceCells(),
                  .depth = shape.getSourceChannels(),
                  .columns = columns,
                  .rhsType = weights.type,
                  .rhsDepth = {sourceStride},
                  .rhsColumns = {resultStride, shape.getResultChannels(), 1},
                  .packsRhs = weights.isPacked},
                 routines);
  chooseBands(shape.getSourceCells());
}

/// Bands keep the products in the cache, at the price of reading the weights
/// once for each.
void OverlapAdd::chooseBands(int64_t sourceCells) {
  constexpr int64_t minBandRows = 96, minBandsForThread = 4;
  int64_t bandRows =
      std::max<int64_t>(getL2Bytes() / 4 / floatBytes(columns), minBandRows);
  int64_t count = std::min(divideUp(sourceCells, bandRows),
                           rows.rowCount / rows.resultLineRows);
  if (count < minBandsForThread * threadCount)
    return;

  bandCount = count / threadCount * threadCount;
  int64_t height = 0;
  for (int64_t band = 0; band < bandCount; ++band)
    height = std::max(height, rows.getInputRows(getBand(band)).size());
  // Threads repeat the rows that their windows share.
  if (height * threadCount * 2 > sourceCells) {
    bandCount = 0;
    return;
  }
  productBytes = alignScratch(floatBytes(height * columns));
  threadScratchBytes =
      productBytes +
      alignScratch(std::max(product->getFootprint().rowScratchBytes,
                            sum->getFootprint().rowScratchBytes));
}

WeightedKernel::Footprint OverlapAdd::getFootprint() const {
  Footprint footprint = product->getFootprint();
  footprint.runScratchBytes =
      bandCount != 0
          ? threadCount * threadScratchBytes
          : productBytes + std::max(footprint.runScratchBytes,
                                    sum->getFootprint().runScratchBytes);
  footprint.rowScratchBytes = 0;
  return footprint;
}

void OverlapAdd::runBands(int64_t begin, int64_t end, const float *input,
                          const void *weights, const Output &output,
                          std::byte *scratch) const {
  size_t rowBytes = floatBytes(columns);
  std::byte *rest = scratch + productBytes;
  RowRange held;
  for (int64_t band = begin; band < end; ++band) {
    RowRange cells = getBand(band);
    RowRange missing = slide(scratch, rowBytes, held, rows.getInputRows(cells));
    float *products = findOrigin(scratch, rowBytes, held);
    if (missing.size() > 0)
      product->runRows(input, weights, {columns, products}, missing, rest);
    sum->runRows(products, /*weights=*/nullptr, output, cells, rest);
  }
}

void OverlapAdd::run(const float *input, const void *weights,
                     const Output &output, void *scratch) const {
  if (bandCount != 0) {
    shareOut(bandCount, threadCount,
             [&](int64_t begin, int64_t end, int thread) {
               runBands(begin, end, input, weights, output,
                        advanceBytes(scratch, thread * threadScratchBytes));
             });
    return;
  }
  auto *products = static_cast<float *>(scratch);
  scratch = advanceBytes(scratch, productBytes);
  product->run(input, weights, {columns, products}, scratch);
  sum->run(products, /*weights=*/nullptr, output, scratch);
}

std::unique_ptr<WeightedKernel>
createOverlapAdd(const ConvolutionShape &shape, const ContractionInput &weights,
                 const simd::Routines &routines) {
  return std::make_unique<OverlapAdd>(shape, weights, routines);
}

} // namespace mps
