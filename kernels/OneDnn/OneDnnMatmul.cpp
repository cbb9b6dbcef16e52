#include "kernels/OneDnn/OneDnnMatmul.h"

#include "kernels/OneDnn/OneDnn.h"

namespace mps {
namespace {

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

  void run(const float *lhs, const void *weights, const Output &output,
           void *scratch) const override {
    const auto *rhs = static_cast<const float *>(weights);
    for (int64_t i = 0; i < axis.getExtent(); ++i)
      body->run(lhs + i % axis.lhs * slice.lhs, rhs + i % axis.rhs * slice.rhs,
                {output.columns, output.matrix + i * slice.result}, scratch);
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
createOneDnnProduct(std::span<const BatchAxis> batch, MatrixProduct product,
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

static std::unique_ptr<WeightedKernel>
createProductKernel(MatrixProduct product) {
  if (!product.packRhs)
    return createOneDnnProduct({}, product, onednn::Packing::None);
  auto kernel = createOneDnnProduct({}, product, onednn::Packing::Preferred);
  if (onednn::isSpecialised(*kernel) || product.depth == 1 ||
      product.columns == 1)
    return kernel;

  // Without AVX-512, oneDNN 2 has only a GEMM that packs the weights again in
  // every run. One row needs no packing if it can take dot products, and more
  // rows can borrow the packed weights of a 1x1 convolution.
  if (product.rows == 1)
    return createOneDnnProduct({}, product, onednn::Packing::ColumnMajor);
  if (product.transposeLhs)
    return kernel;
  auto convolution = createPointwiseConvolution(product);
  return std::move(onednn::isSpecialised(*convolution) ? convolution : kernel);
}

std::unique_ptr<WeightedKernel>
createOneDnnMatmul(std::span<const BatchAxis> batch, MatrixProduct product) {
  if (batch.empty())
    return createProductKernel(product);

  size_t loopCount = batch.size() - std::min(batch.size(), onednn::maxRank - 2);
  auto kernel = createOneDnnProduct(batch.subspan(loopCount), product,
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

} // namespace mps
