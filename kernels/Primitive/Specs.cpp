#include "kernels/Primitive/Specs.h"

#include "kernels/Base/Layout.h"

namespace mps {

size_t ContractionInput::getByteCount() const {
  return getByteWidth(type) * multiplyAll(shape);
}

std::string_view getName(const PrimitiveSpec &spec) {
  using Name = std::string_view;
  struct Namer {
    Name operator()(const MatmulSpec &) { return "matmul"; }
    Name operator()(const ConvolutionSpec &spec) {
      return spec.isTransposed ? "transposed_convolution" : "convolution";
    }
    Name operator()(const AttentionSpec &) { return "attention"; }
    Name operator()(const SoftmaxSpec &) { return "softmax"; }
    Name operator()(const SortSpec &) { return "sort.indices"; }
    Name operator()(const FourierSpec &) { return "fft"; }
    Name operator()(const InverseSpec &) { return "matrix.inverse"; }
    Name operator()(const TransposeSpec &) { return "transpose"; }
    Name operator()(const SuppressionSpec &) { return "boxes.suppress"; }
  };
  return std::visit(Namer(), spec);
}

const Contraction *getContraction(const PrimitiveSpec &spec) {
  if (const auto *matmul = std::get_if<MatmulSpec>(&spec))
    return &matmul->contraction;
  if (const auto *convolution = std::get_if<ConvolutionSpec>(&spec))
    return &convolution->contraction;
  return nullptr;
}

size_t getPackedBytes(const PrimitiveSpec &spec) {
  const Contraction *contraction = getContraction(spec);
  if (!contraction)
    return 0;
  auto count = [](const ContractionInput &input) {
    return input.isPacked ? input.getByteCount() : 0;
  };
  return count(contraction->input) +
         count(contraction->weights) * contraction->coding.bits / 8;
}

} // namespace mps
