#include "kernels/Matmul.h"

#include "kernels/OneDnn.h"
#include "kernels/Operations.h"

#include <algorithm>

namespace mps {
namespace {

/// The extents of one batch axis in the two operands: equal, or one of them 1.
struct BatchAxis {
  int64_t lhs;
  int64_t rhs;

  int64_t getExtent() const { return std::max(lhs, rhs); }
};

/// Elements in the left operand, the right one and the result.
struct Sizes {
  int64_t lhs, rhs, result;
};

/// Steps through a batch axis for which oneDNN has no rank left.
class BatchLoop final : public WeightedKernel {
public:
  BatchLoop(std::unique_ptr<WeightedKernel> body, BatchAxis axis, Sizes slice)
      : body(std::move(body)), axis(axis), slice(slice) {}

  std::string describe() const override { return body->describe(); }
  Footprint getFootprint() const override { return body->getFootprint(); }

  void run(const float *lhs, const float *rhs, float *result,
           void *scratch) const override {
    for (int64_t i = 0; i < axis.getExtent(); ++i)
      body->run(lhs + i % axis.lhs * slice.lhs, rhs + i % axis.rhs * slice.rhs,
                result + i * slice.result, scratch);
  }

private:
  std::unique_ptr<WeightedKernel> body;
  BatchAxis axis;
  Sizes slice;
};

} // namespace

/// Transposing a vector moves nothing, and its strides would confuse oneDNN.
static Layout getMatrixLayout(const std::vector<int64_t> &shape,
                              bool isTransposed) {
  return isTransposed && shape.back() > 1 && shape.end()[-2] > 1
             ? Layout::columnMajor(shape)
             : Layout::rowMajor(shape);
}

static std::unique_ptr<WeightedKernel>
createLibraryProduct(std::span<const BatchAxis> batch, MatrixProduct product,
                     onednn::Packing packing) {
  std::vector<int64_t> lhs, rhs, result;
  for (BatchAxis axis : batch) {
    lhs.push_back(axis.lhs);
    rhs.push_back(axis.rhs);
    result.push_back(axis.getExtent());
  }
  lhs.insert(lhs.end(), {product.rows, product.depth});
  rhs.insert(rhs.end(), {product.depth, product.columns});
  result.insert(result.end(), {product.rows, product.columns});
  return onednn::createMatmul(getMatrixLayout(lhs, product.transposeLhs),
                              getMatrixLayout(rhs, product.transposeRhs),
                              result, packing);
}

static std::unique_ptr<WeightedKernel>
createPointwiseConvolution(MatrixProduct product) {
  ConvolutionShape shape{
      .inputChannels = product.depth,
      .outputChannels = product.columns,
      .axes = {{.inputExtent = product.rows, .outputExtent = product.rows}}};
  Layout weights = Layout::rowMajor({product.columns, product.depth, 1});
  if (!product.transposeRhs)
    weights.strides = {1, product.columns, 1};
  return onednn::createConvolution(shape, weights);
}

std::unique_ptr<WeightedKernel> createProductKernel(MatrixProduct product) {
  if (!product.packRhs)
    return createLibraryProduct({}, product, onednn::Packing::None);
  auto kernel = createLibraryProduct({}, product, onednn::Packing::Preferred);
  if (onednn::isSpecialised(*kernel) || product.depth == 1 ||
      product.columns == 1)
    return kernel;

  // Without AVX-512, oneDNN 2 has only a GEMM that packs the weights again in
  // every run. One row needs no packing if it can take dot products, and more
  // rows can borrow the packed weights of a 1x1 convolution.
  if (product.rows == 1)
    return createLibraryProduct({}, product, onednn::Packing::ColumnMajor);
  if (product.transposeLhs)
    return kernel;
  auto convolution = createPointwiseConvolution(product);
  return std::move(onednn::isSpecialised(*convolution) ? convolution : kernel);
}

static std::unique_ptr<WeightedKernel>
createBatchedKernel(std::span<const BatchAxis> batch, MatrixProduct product) {
  if (batch.empty())
    return createProductKernel(product);

  size_t loopCount = batch.size() - std::min(batch.size(), onednn::maxRank - 2);
  auto kernel = createLibraryProduct(batch.subspan(loopCount), product,
                                     product.packRhs && loopCount == 0
                                         ? onednn::Packing::Preferred
                                         : onednn::Packing::None);
  Sizes slice{product.rows * product.depth, product.depth * product.columns,
              product.rows * product.columns};
  for (size_t i = batch.size(); i-- > 0;) {
    if (i < loopCount)
      kernel = std::make_unique<BatchLoop>(std::move(kernel), batch[i], slice);
    slice = {slice.lhs * batch[i].lhs, slice.rhs * batch[i].rhs,
             slice.result * batch[i].getExtent()};
  }
  return kernel;
}

/// The batch axes, without unit ones, and merged where neighbours broadcast
/// alike.
static std::vector<BatchAxis> getBatchAxes(const PrimitiveSpec &spec) {
  const std::vector<int64_t> &result = spec.operands[2].shape;
  std::vector<BatchAxis> batch;
  for (size_t i = 0; i + 2 < result.size(); ++i) {
    BatchAxis axis{spec.operands[0].shape[i], spec.operands[1].shape[i]};
    require(spec,
            (axis.lhs == axis.rhs || axis.lhs == 1 || axis.rhs == 1) &&
                axis.getExtent() == result[i],
            "batch axes that broadcast to the result's");
    if (result[i] == 1)
      continue;
    if (!batch.empty() && (batch.back().lhs == 1) == (axis.lhs == 1) &&
        (batch.back().rhs == 1) == (axis.rhs == 1)) {
      batch.back().lhs *= axis.lhs;
      batch.back().rhs *= axis.rhs;
    } else {
      batch.push_back(axis);
    }
  }
  return batch;
}

static MatrixProduct getProduct(const PrimitiveSpec &spec) {
  size_t rank = spec.operands[2].shape.size();
  require(spec,
          rank >= 2 && spec.operands[0].shape.size() == rank &&
              spec.operands[1].shape.size() == rank,
          "operands of one rank, at least 2");
  auto getMatrix = [&](size_t operand, bool isTransposed) {
    const std::vector<int64_t> &shape = spec.operands[operand].shape;
    return isTransposed ? std::pair(shape[rank - 1], shape[rank - 2])
                        : std::pair(shape[rank - 2], shape[rank - 1]);
  };
  bool transposeLhs = getParameter(spec, "transpose_lhs", 1, 0)[0] != 0;
  bool transposeRhs = getParameter(spec, "transpose_rhs", 1, 0)[0] != 0;
  auto [rows, depth] = getMatrix(0, transposeLhs);
  auto [rhsDepth, columns] = getMatrix(1, transposeRhs);
  require(spec,
          depth == rhsDepth && getMatrix(2, false) == std::pair(rows, columns),
          "matrices whose sizes match");
  return {.rows = rows,
          .depth = depth,
          .columns = columns,
          .transposeLhs = transposeLhs && rows > 1 && depth > 1,
          .transposeRhs = transposeRhs,
          .packRhs = spec.operands[1].isPacked};
}

std::unique_ptr<Primitive> createMatmul(const PrimitiveSpec &spec) {
  MatrixProduct product = getProduct(spec);
  std::vector<BatchAxis> batch = getBatchAxes(spec);
  // Matrices that share a right operand are one taller matrix.
  if (!batch.empty() && batch.back().rhs == 1 && !product.transposeLhs) {
    product.rows *= batch.back().lhs;
    batch.pop_back();
  }
  return makePrimitive(spec, createBatchedKernel(batch, product));
}

} // namespace mps
