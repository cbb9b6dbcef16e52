#include "dialect/Builder/Term.h"

using namespace mlir;

namespace mps {

Term Term::constant(double number) const {
  return with(builder->scalar(number, getElementType()));
}

Term Term::apply(StringRef mnemonic, ArrayRef<Value> others,
                 ArrayRef<NamedAttribute> attributes) const {
  SmallVector<Value> operands = {value};
  llvm::append_range(operands, others);
  return with(builder->apply(mnemonic, operands, attributes));
}

Term Term::cast(Type elementType) const {
  return with(builder->cast(value, elementType));
}

Term Term::reshape(ArrayRef<int64_t> shape) const {
  return with(builder->reshape(value, shape));
}

Term Term::permute(ArrayRef<int64_t> order) const {
  return with(builder->permute(value, order));
}

Term Term::broadcast(ArrayRef<int64_t> shape) const {
  return shape == getShape() ? *this
                             : apply("broadcast_to", builder->ints(shape));
}

Term Term::slice(int64_t axis, int64_t start, int64_t size,
                 int64_t stride) const {
  if (size == getShape()[axis] && stride == 1)
    return *this;
  Shape starts(axis + 1, 0), ends(axis + 1, INT64_MAX), strides(axis + 1, 1);
  starts[axis] = start;
  strides[axis] = stride;
  // An end of -1 would count from the back.
  int64_t end = start + size * stride;
  ends[axis] = end < 0 ? -INT64_MAX : end;
  return apply("strided_slice", {builder->ints(starts), builder->ints(ends),
                                 builder->ints(strides)});
}

SmallVector<Term, 4> Term::split(int64_t axis, int64_t count) const {
  if (count <= 1)
    return SmallVector<Term, 4>(count, *this);
  Operation *op =
      builder->build("split",
                     {value, builder->ints(axis),
                      builder->ints(Shape(count, getShape()[axis] / count))},
                     {}, SmallVector<Type>(count, getElementType()));
  return llvm::map_to_vector<4>(op->getResults(),
                                [&](Value piece) { return with(piece); });
}

Term Term::pad(ArrayRef<int64_t> before, ArrayRef<int64_t> after) const {
  return apply("pad", {builder->ints(before), builder->ints(after)});
}

Term Term::reduce(StringRef mnemonic, ArrayRef<int64_t> axes) const {
  return apply(mnemonic, builder->ints(axes), builder->flag("keep_dims"));
}

Term Term::sum(ArrayRef<int64_t> axes) const {
  return reduce("reduction_sum", axes);
}

Term Term::mean(ArrayRef<int64_t> axes) const {
  return reduce("reduction_mean", axes);
}

Term operator-(Term x) { return x.apply("negative"); }

Term select(Term condition, Term ifTrue, Term ifFalse) {
  return condition.apply("select", {ifTrue, ifFalse});
}

Term clip(Term x, Term low, Term high) {
  return x.apply("maximum_with_nan_propagation", {low})
      .apply("minimum_with_nan_propagation", {high});
}

Term concat(ArrayRef<Term> pieces, int64_t axis) {
  SmallVector<Value> others = llvm::to_vector_of<Value>(pieces.drop_front());
  others.push_back(pieces.front().getBuilder().ints(axis));
  return pieces.front().apply("concat", others);
}

Term matmul(Term lhs, Term rhs, bool transposeLhs, bool transposeRhs) {
  GraphBuilder &builder = lhs.getBuilder();
  return lhs.apply("matmul", {rhs},
                   {builder.flag("transpose_lhs", transposeLhs),
                    builder.flag("transpose_rhs", transposeRhs)});
}

Term getPositions(GraphBuilder &builder, ArrayRef<int64_t> shape,
                  int64_t axis) {
  Shape line(shape.size(), 1);
  line[axis] = shape[axis];
  return {builder, builder.apply("get_coordinates",
                                 {builder.ints(line), builder.ints(axis)})};
}

} // namespace mps
