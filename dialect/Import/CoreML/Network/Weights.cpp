// The weights of layers, plain and quantised. They stay compressed in the
// graph, and are expanded once, when the compiler folds its constants.

#include "dialect/Import/CoreML/Network/Layer.h"

using namespace mlir;

namespace mps::coreml {

static Term makeWeight(Source &source, const Bytes &bytes,
                       ArrayRef<int64_t> shape, Type element) {
  return makeConstant(source.builder,
                      getConstantType(shape, element, "a weight"), bytes,
                      "a weight");
}

static Term readVector(Source &source, StringRef floats) {
  return makeWeight(source, source.constants.hold(floats),
                    static_cast<int64_t>(floats.size() / 4),
                    source.builder.getF32Type());
}

/// Gives a byte to each code. Unlike a program's, they are packed the first
/// highest.
static Term readCodes(Source &source, StringRef packed, ArrayRef<int64_t> shape,
                      int64_t width) {
  require(width >= 1 && width <= 8,
          "a weight cannot have " + Twine(width) + " bits");
  Type byte = source.builder.getIntegerType(8, /*isSigned=*/false);
  if (width == 8)
    return makeWeight(source, source.constants.hold(packed), shape, byte);
  int64_t count = getConstantType(shape, byte, "a weight").getNumElements();
  require(std::cmp_equal(packed.size(), llvm::divideCeil(count * width, 8)),
          "a weight's codes do not fit its shape");
  auto codes = std::make_shared<std::string>(count, '\0');
  for (int64_t i = 0; i < count; ++i) {
    StringRef pair = packed.substr(i * width / 8, 2);
    unsigned window = pair.bytes_begin()[0] << 8 |
                      (pair.size() == 2 ? pair.bytes_begin()[1] : 0);
    (*codes)[i] = static_cast<char>(window >> (16 - width - i * width % 8) &
                                    llvm::maxUIntN(width));
  }
  return makeWeight(
      source, {.data = *codes, .owner = codes, .packedSize = packed.size()},
      shape, byte);
}

Term Layer::readWeights(Source &source, const WeightsProto &weights,
                        ArrayRef<int64_t> shape, int64_t axis) {
  ImportBuilder &builder = source.builder;
  if (!weights.halves().empty())
    return makeWeight(source, source.constants.hold(weights.halves()), shape,
                      builder.getF16Type())
        .toF32();
  if (weights.codes().empty() && weights.signed_codes().empty())
    return makeWeight(source, source.constants.hold(weights.floats()), shape,
                      builder.getF32Type());

  const WeightsProto::Quantization &quantization = weights.quantization();
  Term codes =
      weights.codes().empty()
          ? makeWeight(source, source.constants.hold(weights.signed_codes()),
                       shape, builder.getIntegerType(8, /*isSigned=*/true))
          : readCodes(source, weights.codes(), shape, quantization.bit_count());
  if (quantization.has_table()) {
    Term table = readVector(source, quantization.table().floats());
    require(!weights.codes().empty() &&
                table.extent(0) >= 1 << quantization.bit_count(),
            "a weight's table is too short");
    return table.gather(codes.cast(getSi32(builder.getContext())), 0);
  }
  auto readFactors = [&](StringRef floats) {
    Term factors = readVector(source, floats);
    require(factors.extent(0) == 1 || factors.extent(0) == codes.extent(axis),
            "a weight's scales do not fit its shape");
    return factors.along(axis, codes);
  };
  Term scaled = codes.toF32() * readFactors(quantization.linear().scales());
  const std::string &offsets = quantization.linear().offsets();
  return offsets.empty() ? scaled : scaled + readFactors(offsets);
}

} // namespace mps::coreml
