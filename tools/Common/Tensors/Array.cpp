#include "tools/Common/Tensors/Array.h"

#include "dialect/IR/ShapeRules.h"
#include "dialect/Support/Errors.h"

using namespace llvm;

namespace mps {

ArrayView ArrayView::of(const Tensor &tensor) {
  const TensorSpec &spec = tensor.getSpec();
  return {ScalarType::get(spec.type), spec.shape, tensor.data()};
}

size_t ArrayView::size() const { return product_of(shape); }

ArrayView ArrayView::resolveOpaque(ScalarType wanted) const {
  if (type.kind == ScalarType::Kind::Opaque && wanted.isStorageOnly())
    return {wanted, shape, data};
  return *this;
}

StringRef ArrayView::getBytes() const {
  return {reinterpret_cast<const char *>(data), size() * type.getByteWidth()};
}

std::string ArrayView::getTypeName() const {
  std::string name;
  for (int64_t extent : shape)
    name += std::to_string(extent) + "x";
  return name + type.str();
}

Array::Array(ScalarType type, std::vector<int64_t> shape)
    : type(type), shape(std::move(shape)),
      buffer(product_of(this->shape) * type.getByteWidth()) {}

Array::Array(ScalarType type, std::vector<int64_t> shape, StringRef bytes)
    : Array(type, std::move(shape)) {
  if (type.kind == ScalarType::Kind::Bool)
    transform(bytes, data(), [](char byte) { return std::byte{byte != 0}; });
  else
    copy(bytes, reinterpret_cast<char *>(data()));
}

Expected<size_t> getByteCount(ScalarType type, ArrayRef<int64_t> shape) {
  if (std::ssize(shape) > maxRank)
    return makeInputError("the rank is " + Twine(shape.size()) +
                          "; the limit is " + Twine(maxRank));
  if (any_of(shape, [](int64_t extent) { return extent < 0; }))
    return makeInputError("no tensor can have the shape " + formatShape(shape));
  if (!fitsElementLimit(shape))
    return makeInputError("no tensor can have the shape " + formatShape(shape) +
                          "; the limit is 2^48 elements");
  return product_of(shape) * type.getByteWidth();
}

Expected<Tensor> convert(ArrayView source, ElementType type) {
  Tensor tensor({type, source.shape.vec()});
  ScalarType target = ScalarType::get(type);
  // Integers of less than a byte need their spare bits cleared.
  if (target == source.type && (target.isFloat() || !target.isStorageOnly())) {
    copy(source.getBytes(), reinterpret_cast<char *>(tensor.data()));
    return tensor;
  }
  for (size_t i = 0, count = source.size(); i < count; ++i) {
    ComplexNumber value = source.get(i);
    if (!target.canHold(value))
      return makeInputError("the value " + formatNumber(value, source.type) +
                            " does not fit " + target.str());
    target.store(tensor.data(), i, value);
  }
  return tensor;
}

Array convertToStandIn(ArrayView source) {
  Array array(source.type.getStandIn(), source.shape.vec());
  for (size_t i = 0, count = source.size(); i < count; ++i)
    array.set(i, source.get(i));
  return array;
}

} // namespace mps
