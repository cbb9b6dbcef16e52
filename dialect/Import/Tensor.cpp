#include "dialect/Import/Tensor.h"

#include "dialect/IR/StructureOps.h"

using namespace mlir;

namespace mps::importer {

bool Tensor::hasRank() const { return isa<RankedTensorType>(value.getType()); }

ArrayRef<int64_t> Tensor::shape() const {
  if (!hasRank())
    refuseUnknown("an operand whose rank is known only at run time");
  return shapeOf(value);
}

int64_t Tensor::normalize(int64_t axis) const {
  require(axis >= -rank() && axis < rank(),
          "axis " + Twine(axis) + " is outside rank " + Twine(rank()));
  return axis < 0 ? axis + rank() : axis;
}

int64_t Tensor::staticExtent(int64_t axis) const {
  if (extent(axis) == dynamic)
    refuseUnknown("a dynamic extent on axis " + Twine(axis) + " of " +
                  formatShape(shape()));
  return extent(axis);
}

Tensor Tensor::ofRank(int64_t lowest, int64_t highest) const {
  require(rank() >= lowest && rank() <= highest,
          "the operand " + formatShape(shape()) + " has the wrong rank");
  return *this;
}

Tensor Tensor::dims() const {
  if (llvm::cast<TensorType>(value.getType()).hasStaticShape())
    return emitter->integers(shape());
  return emitter->emit("shape", *this, {}, getSi32(value.getContext()))[0]
      .toIndex();
}

Tensor Tensor::dims(int64_t begin, int64_t end) const {
  return dims().slice(0, begin, end);
}

Tensor Tensor::dim(int64_t axis) const {
  return extent(axis) == dynamic ? dims().at(axis)
                                 : emitter->integers(extent(axis));
}

Tensor Tensor::product() const {
  // Unlike a reduction, this folds once the extents are known.
  Tensor result = emitter->integers(1);
  for (int64_t i = 0; i < staticExtent(0); ++i)
    result = result * at(i);
  return result;
}

std::optional<Shape> Tensor::getIntegers() const {
  return emitter->known.lookupAll(value);
}

std::optional<SmallVector<double>> Tensor::getFloats() const {
  auto op = value.getDefiningOp<ConstantOp>();
  auto elements = op ? dyn_cast<DenseFPElementsAttr>(op.getValue()) : nullptr;
  if (!elements)
    return std::nullopt;
  return llvm::map_to_vector(
      elements, [](const APFloat &number) { return number.convertToDouble(); });
}

Tensor Tensor::constant(double number) const {
  require(isFloat() || std::abs(number) < 0x1p63, "needs a float operand");
  return emitter->number(number, type());
}

Tensor Tensor::apply(StringRef mnemonic, ArrayRef<Tensor> others,
                     Attributes attributes) const {
  SmallVector<Tensor> operands = {*this};
  llvm::append_range(operands, others);
  bool isTest = mnemonic.ends_with("equal") || mnemonic == "less" ||
                mnemonic == "greater" || mnemonic.starts_with("is_");
  return emitter->emit(mnemonic, operands, attributes,
                       isTest ? emitter->getI1Type() : type())[0];
}

Tensor Tensor::cast(Type elementType) const {
  if (type() == elementType)
    return *this;
  return emitter->emit(
      "cast", *this,
      emitter->getNamedAttr("resultElementType", TypeAttr::get(elementType)),
      elementType)[0];
}

Tensor Tensor::toIndex() const { return cast(emitter->getSi64()); }
Tensor Tensor::toF32() const { return cast(emitter->getF32Type()); }

Tensor Tensor::reshape(ArrayRef<Extent> extents) const {
  return apply("reshape", emitter->list(extents));
}

Tensor Tensor::broadcast(ArrayRef<Extent> extents) const {
  return apply("broadcast_to", emitter->list(extents));
}

Tensor Tensor::permute(ArrayRef<int64_t> order) const {
  return apply("permute", emitter->integers(order));
}

Tensor Tensor::moveAxis(int64_t from, int64_t to) const {
  from = normalize(from);
  to = normalize(to);
  Shape order = axesBetween(0, rank());
  order.erase(order.begin() + from);
  order.insert(order.begin() + to, from);
  return from == to ? *this : permute(order);
}

Tensor Tensor::unsqueeze(ArrayRef<int64_t> axes) const {
  return axes.empty() ? *this : apply("expand_dims", emitter->integers(axes));
}

Tensor Tensor::squeeze(ArrayRef<int64_t> axes) const {
  return axes.empty() ? *this : apply("squeeze", emitter->integers(axes));
}

Tensor Tensor::along(int64_t axis, Tensor target) const {
  return ofRank(1).unsqueeze(
      axesBetween(1, target.rank() - target.normalize(axis)));
}

Tensor Tensor::slice(int64_t axis, Extent begin, Extent end,
                     int64_t step) const {
  axis = normalize(axis);
  Tensor zeros = emitter->integers(Shape(axis, 0));
  Shape steps(axis + 1, 1);
  steps[axis] = step;
  int64_t leadingAxes = (uint64_t{1} << axis) - 1;
  return apply("strided_slice",
               {emitter->list({zeros, begin}), emitter->list({zeros, end}),
                emitter->integers(steps)},
               {emitter->integer("begin_mask", leadingAxes),
                emitter->integer("end_mask", leadingAxes)});
}

Tensor Tensor::at(int64_t index) const {
  return gather(emitter->integers(index < 0 ? index + staticExtent(0) : index),
                0);
}

Tensor Tensor::pad(int64_t axis, Extent before, Extent after,
                   double fill) const {
  Tensor leading = emitter->integers(Shape(normalize(axis), 0));
  Tensor trailing = emitter->integers(Shape(rank() - normalize(axis) - 1, 0));
  Tensor padded =
      apply("pad", {emitter->list({leading, before, trailing}),
                    emitter->list({leading, after, trailing}), constant(fill)});
  Shape exact(shape());
  exact[normalize(axis)] = padded.extent(axis);
  padded.value.setType(RankedTensorType::get(exact, type()));
  return padded;
}

Tensor Tensor::gather(Tensor indices, int64_t axis) const {
  return apply("gather", {indices, emitter->integers(axis)});
}

Tensor Tensor::positions(int64_t axis) const {
  return emitter->range(dim(axis)).along(axis, *this);
}

Tensor Tensor::reduce(StringRef mnemonic, ArrayRef<int64_t> axes) const {
  return apply(mnemonic, emitter->integers(axes), emitter->flag("keep_dims"));
}

Tensor Tensor::sum(ArrayRef<int64_t> axes) const {
  return reduce("reduction_sum", axes);
}

Tensor Tensor::mean(ArrayRef<int64_t> axes) const {
  return reduce("reduction_mean", axes);
}

Tensor operator-(Tensor x) { return x.apply("negative"); }

Tensor select(Tensor condition, Tensor ifTrue, Tensor ifFalse) {
  return condition.getEmitter().emit("select", {condition, ifTrue, ifFalse}, {},
                                     ifTrue.type())[0];
}

Tensor select(Tensor condition, Tensor ifTrue, double ifFalse) {
  return select(condition, ifTrue, ifTrue.constant(ifFalse));
}

Tensor maximum(Tensor x, Tensor y) {
  return x.apply(x.isFloat() ? "maximum_with_nan_propagation" : "maximum", y);
}

Tensor minimum(Tensor x, Tensor y) {
  return x.apply(x.isFloat() ? "minimum_with_nan_propagation" : "minimum", y);
}

Tensor atLeast(Tensor x, double lowest) {
  return maximum(x, x.constant(lowest));
}

Tensor concat(ArrayRef<Tensor> pieces, int64_t axis) {
  require(!pieces.empty(), "has nothing to join");
  if (pieces.size() == 1)
    return pieces[0];
  SmallVector<Tensor> others(pieces.drop_front());
  others.push_back(pieces[0].getEmitter().integers(axis));
  return pieces[0].apply("concat", others);
}

Tensor matmul(Tensor lhs, Tensor rhs, bool transposeLhs, bool transposeRhs) {
  Emitter &emitter = lhs.getEmitter();
  return lhs.apply("matmul", rhs,
                   {emitter.flag("transpose_lhs", transposeLhs),
                    emitter.flag("transpose_rhs", transposeRhs)});
}

Tensor wrapIndices(Tensor indices, Tensor extents) {
  require(!indices.isFloat(), "needs integer indices");
  indices = indices.toIndex();
  if (extents.rank() == 1 && extents.extent(0) == 1)
    extents = extents.squeeze(0);
  return select(indices < 0, indices + extents, indices);
}

Shape axesBetween(int64_t begin, int64_t end) {
  return llvm::to_vector(llvm::seq(begin, std::max(begin, end)));
}

} // namespace mps::importer
