#include "tools/Tensors/Array.h"

#include "dialect/IR/ShapeRules.h"
#include "dialect/Support/Errors.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/Format.h"

#include <bit>
#include <cmath>
#include <cstring>

using namespace llvm;

namespace mps {

static_assert(std::endian::native == std::endian::little);
using Kind = ScalarType::Kind;

ScalarType ScalarType::get(ElementType type) {
  return parse(getName(type)).value_or(ScalarType());
}

std::optional<ScalarType> ScalarType::get(Kind kind, size_t byteWidth) {
  if (!std::has_single_bit(byteWidth) || byteWidth > 8 ||
      (kind == Kind::Bool && byteWidth != 1) ||
      (kind == Kind::BFloat && byteWidth != 2) ||
      (kind == Kind::Float && byteWidth == 1))
    return std::nullopt;
  return ScalarType{kind, static_cast<uint8_t>(byteWidth)};
}

std::optional<ScalarType> ScalarType::parse(StringRef name) {
  if (name == "i1")
    return get(Kind::Bool, 1);
  for (auto [prefix, kind] : {std::pair{"si", Kind::Signed},
                              {"i", Kind::Signed},
                              {"ui", Kind::Unsigned},
                              {"f", Kind::Float},
                              {"bf", Kind::BFloat}})
    if (unsigned bits = 0; name.consume_front(prefix))
      return to_integer(name, bits, 10) && bits % 8 == 0 ? get(kind, bits / 8)
                                                         : std::nullopt;
  return std::nullopt;
}

std::string ScalarType::str() const {
  static constexpr std::array prefixes{"", "si", "ui", "f", "bf"};
  if (kind == Kind::Bool)
    return "i1";
  return prefixes[to_underlying(kind)] + std::to_string(8 * byteWidth);
}

bool ScalarType::canHold(Number value) const {
  if (isFloat()) {
    std::array<std::byte, sizeof(double)> rounded{};
    store(rounded.data(), 0, value);
    return std::isinf(value) || !std::isinf(load(rounded.data(), 0));
  }
  bool isSigned = kind == Kind::Signed;
  int bits = kind == Kind::Bool ? 1 : (8 * byteWidth) - isSigned;
  Number bound = std::ldexp(Number{1}, bits);
  return value == std::trunc(value) && value < bound &&
         value >= (isSigned ? -bound : 0);
}

Number ScalarType::load(const std::byte *data, size_t index) const {
  uint64_t bits = 0;
  std::memcpy(&bits, data + (index * byteWidth), byteWidth);
  if (!isFloat())
    return kind == Kind::Signed
               ? static_cast<Number>(SignExtend64(bits, 8 * byteWidth))
               : static_cast<Number>(bits);
  if (kind == Kind::BFloat)
    return std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
  if (byteWidth == 2)
    return static_cast<float>(
        std::bit_cast<_Float16>(static_cast<uint16_t>(bits)));
  if (byteWidth == 4)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

static uint64_t encodeFloat(ScalarType type, double value) {
  if (type.byteWidth == 8)
    return std::bit_cast<uint64_t>(value);
  if (type.byteWidth == 4)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  if (type.kind == Kind::Float)
    return std::bit_cast<uint16_t>(static_cast<_Float16>(value));
  APFloat rounded(value);
  bool isInexact = false;
  rounded.convert(APFloat::BFloat(), APFloat::rmNearestTiesToEven, &isInexact);
  return rounded.bitcastToAPInt().getZExtValue();
}

void ScalarType::store(std::byte *data, size_t index, Number value) const {
  uint64_t bits = 0;
  if (isFloat())
    bits = encodeFloat(*this, static_cast<double>(value));
  else if (kind == Kind::Signed)
    bits = static_cast<int64_t>(value);
  else
    bits = static_cast<uint64_t>(value);
  std::memcpy(data + (index * byteWidth), &bits, byteWidth);
}

ArrayView ArrayView::of(const Tensor &tensor) {
  const TensorSpec &spec = tensor.getSpec();
  return {ScalarType::get(spec.type), spec.shape, tensor.data()};
}

size_t ArrayView::size() const { return product_of(shape); }

StringRef ArrayView::getBytes() const {
  return {reinterpret_cast<const char *>(data), size() * type.byteWidth};
}

std::string ArrayView::getTypeName() const {
  std::string name;
  for (int64_t extent : shape)
    name += std::to_string(extent) + "x";
  return name + type.str();
}

Array::Array(ScalarType type, std::vector<int64_t> shape)
    : type(type), shape(std::move(shape)),
      buffer(product_of(this->shape) * type.byteWidth) {}

Array::Array(ScalarType type, std::vector<int64_t> shape, StringRef bytes)
    : Array(type, std::move(shape)) {
  if (type.kind == Kind::Bool)
    transform(bytes, data(), [](char byte) { return std::byte{byte != 0}; });
  else
    copy(bytes, reinterpret_cast<char *>(data()));
}

Expected<size_t> getByteCount(ScalarType type, ArrayRef<int64_t> shape) {
  if (std::ssize(shape) > maxRank)
    return makeInputError("the rank is " + Twine(shape.size()) +
                          "; the limit is " + Twine(maxRank));
  if (any_of(shape, [](int64_t extent) { return extent < 0; }) ||
      !fitsElementLimit(shape))
    return makeInputError("no tensor can have the shape " + formatShape(shape));
  return product_of(shape) * type.byteWidth;
}

Expected<Tensor> convert(ArrayView source, ElementType type) {
  Tensor tensor({type, source.shape.vec()});
  ScalarType target = ScalarType::get(type);
  if (target == source.type) {
    copy(source.getBytes(), reinterpret_cast<char *>(tensor.data()));
    return tensor;
  }
  for (size_t i = 0, count = source.size(); i < count; ++i) {
    Number value = source[i];
    if (!target.canHold(value))
      return makeInputError("the value " + formatNumber(value, source.type) +
                            " does not fit " + target.str());
    target.store(tensor.data(), i, value);
  }
  return tensor;
}

std::string formatNumber(Number value, ScalarType type, int digits) {
  if (std::isnan(value))
    return "nan";
  std::string text;
  raw_string_ostream(text) << (type.isFloat() ? format("%.*Lg", digits, value)
                                              : format("%.*Lf", 0, value));
  return text;
}

} // namespace mps
