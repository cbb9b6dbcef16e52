#include "bench/Cases.h"

#include "kernels/Base/Layout.h"
#include "kernels/Primitive/Primitive.h"
#include <algorithm>
#include <random>

namespace mps::bench {
/// Numbers of both signs between 1/2 and 1, in f32 or f16.
static Buffer makeRandom(const ContractionInput &operand) {
  size_t words = divideUp(operand.getByteCount(), 4);
  Buffer buffer(words * 4);
  bool isHalf = operand.type == ElementType::F16;
  std::mt19937 random;
  std::generate_n(reinterpret_cast<uint32_t *>(buffer.data()), words, [&] {
    return isHalf ? (random() & 0x83ff83ff) | 0x38003800
                  : (random() & 0x807fffff) | 0x3f000000;
  });
  return buffer;
}

/// Bytes, and as many again of parameters that suit any coding.
static Buffer makeCodes(const ContractionInput &operand) {
  size_t count = operand.getByteCount();
  Buffer buffer(2 * count);
  std::generate_n(reinterpret_cast<uint32_t *>(buffer.data()), count / 4,
                  std::mt19937());
  std::fill_n(reinterpret_cast<float *>(buffer.data()) + count / 4, count / 4,
              128);
  return buffer;
}

Buffer makeOperand(const ContractionInput &operand) {
  return operand.type == ElementType::UI8 ? makeCodes(operand)
                                          : makeRandom(operand);
}

std::vector<ContractionInput> getOperands(const PrimitiveSpec &spec) {
  if (const Contraction *contraction = getContraction(spec))
    return {contraction->input,
            contraction->weights,
            {.shape = contraction->sumsShape}};
  auto [outer, length, inner] = std::get<SoftmaxSpec>(spec).lines;
  return {2, {.shape = {outer, length, inner}}};
}

using Shape = std::vector<int64_t>;

static PrimitiveSpec linear(int64_t rows, int64_t depth, int64_t columns,
                            ElementType type = ElementType::F32) {
  return MatmulSpec{.contraction = {{.shape = {rows, depth}},
                                    {type, {columns, depth}, /*isPacked=*/true},
                                    {rows, columns}},
                    .transposeRhs = true,
                    .holdsBF16 = type == ElementType::BF16};
}

static PrimitiveSpec withCodes(PrimitiveSpec spec, const WeightCoding &coding) {
  Contraction &contraction = std::holds_alternative<MatmulSpec>(spec)
                                 ? std::get<MatmulSpec>(spec).contraction
                                 : std::get<ConvolutionSpec>(spec).contraction;
  contraction.coding = coding;
  contraction.weights.type = ElementType::UI8;
  if (coding.kind == WeightCoding::Kind::Integer)
    contraction.input.type = ElementType::UI8;
  return spec;
}

/// Neither operand is constant.
static PrimitiveSpec product(int64_t batch, int64_t rows, int64_t depth,
                             int64_t columns, bool transposeRhs = false) {
  Shape rhs = transposeRhs ? Shape{batch, columns, depth}
                           : Shape{batch, depth, columns};
  return MatmulSpec{.contraction = {{.shape = {batch, rows, depth}},
                                    {.shape = rhs},
                                    {batch, rows, columns}},
                    .transposeRhs = transposeRhs};
}

/// A square image and a square kernel, padded to keep the size at stride 1.
static PrimitiveSpec image(int64_t size, int64_t inputs, int64_t outputs,
                           int64_t kernel, int64_t stride = 1,
                           int64_t groups = 1) {
  WindowSpec window{
      .stride = stride, .padBefore = kernel / 2, .padAfter = kernel / 2};
  return ConvolutionSpec{
      {{.shape = {1, size, size, inputs}},
       {.shape = {outputs, inputs / groups, kernel, kernel}, .isPacked = true},
       {1, size / stride, size / stride, outputs}},
      {window, window},
      groups};
}

/// The causal filter of an audio decoder.
static PrimitiveSpec causal(int64_t length, int64_t inputs, int64_t outputs,
                            int64_t groups = 1) {
  constexpr int64_t kernel = 7;
  return ConvolutionSpec{
      {{.shape = {1, length, inputs}},
       {.shape = {outputs, inputs / groups, kernel}, .isPacked = true},
       {1, length, outputs}},
      {{.padBefore = kernel - 1}},
      groups};
}

/// The upsampling of an audio decoder, which halves the channels.
static PrimitiveSpec upsampling(int64_t length, int64_t channels,
                                int64_t stride) {
  return ConvolutionSpec{
      .contraction = {{.shape = {1, length, channels}},
                      {.shape = {channels, channels / 2, 2 * stride},
                       .isPacked = true},
                      {1, (length + 1) * stride, channels / 2}},
      .windows = {{stride}},
      .isTransposed = true};
}

std::vector<std::pair<std::string, PrimitiveSpec>> getPrimitiveCases() {
  using enum WeightCoding::Kind;
  constexpr auto f16 = ElementType::F16;
  constexpr WeightCoding bytes{.kind = Integer};
  const PrimitiveSpec row = linear(1, 4096, 65536);
  return {
      {"gemm/1024x1024x1024", linear(1024, 1024, 1024)},
      {"gemm/1024x1024x1024/unpacked", product(1, 1024, 1024, 1024)},
      {"gemm/128x768x3072", linear(128, 768, 3072)},
      {"gemm/128x3072x768", linear(128, 3072, 768)},
      {"gemm/64x2048x8192/f16", linear(64, 2048, 8192, f16)},
      {"gemm/128x768x3072/bf16", linear(128, 768, 3072, ElementType::BF16)},
      {"gemm/128x768x3072/int8", withCodes(linear(128, 768, 3072), bytes)},
      {"gemm/128x1536x384/int8", withCodes(linear(128, 1536, 384), bytes)},
      {"gemm/204800x32x128", linear(204800, 32, 128)},
      {"gemm/12x128x64x128/scores", product(12, 128, 64, 128, true)},
      {"gemm/12x128x128x64/context", product(12, 128, 128, 64)},
      {"gemv/4096x16384", linear(1, 4096, 16384)},
      {"gemv/4096x16384/f16", linear(1, 4096, 16384, f16)},
      {"gemv/4096x65536/8-bit/f16", withCodes(row, {Affine, 8, 4096, 0, f16})},
      {"gemv/4096x65536/4-bit/blocks/f16",
       withCodes(row, {Affine, 4, 32, 0, f16})},
      {"gemv/4096x65536/4-bit/palette",
       withCodes(row, {Palette, 4, 16, 16, ElementType::F16})},
      {"gemv/4096x65536/8-bit/palette",
       withCodes(row, {Palette, 8, 65536, 256})},
      {"gemv/4096x65536/4-bit/8-bit_rows", withCodes(row, {Blocks, 4, 32})},
      {"gemv/4096x4096/unpacked", product(1, 1, 4096, 4096)},
      {"gemv/4096x4096/column", product(1, 4096, 4096, 1)},
      {"dense/224x3x64/7x7/stride2", image(224, 3, 64, 7, 2)},
      {"dense/56x64x64/3x3", image(56, 64, 64, 3)},
      {"dense/56x64x64/3x3/int8", withCodes(image(56, 64, 64, 3), bytes)},
      {"dense/56x128x128/3x3/stride2", image(56, 128, 128, 3, 2)},
      {"dense/14x256x256/3x3", image(14, 256, 256, 3)},
      {"dense/7x512x512/3x3", image(7, 512, 512, 3)},
      {"dense/56x64x256/1x1", image(56, 64, 256, 1)},
      {"dense/56x128x128/3x3/groups32", image(56, 128, 128, 3, 1, 32)},
      {"dense/64x64x2048/7", causal(64, 64, 2048)},
      {"dense/204800x32x1/7", causal(204800, 32, 1)},
      {"depthwise/56x144/3x3", image(56, 144, 144, 3, 1, 144)},
      {"depthwise/28x240/5x5", image(28, 240, 240, 5, 1, 240)},
      {"depthwise/112x96/3x3/stride2", image(112, 96, 96, 3, 2, 96)},
      {"depthwise/204800x32/7", causal(204800, 32, 32, 32)},
      {"transposed/64x2048/stride8", upsampling(64, 2048, 8)},
      {"transposed/102400x64/stride2", upsampling(102400, 64, 2)},
      {"softmax/1536x128", SoftmaxSpec{{1536, 128, 1}}},
      {"softmax/1x151936", SoftmaxSpec{{1, 151936, 1}}},
      {"softmax/21x65536/strided", SoftmaxSpec{{1, 21, 65536}}},
  };
}

} // namespace mps::bench
