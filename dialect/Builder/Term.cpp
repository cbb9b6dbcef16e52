#include "dialect/Builder/Term.h"

#include "dialect/Builder/Failure.h"
#include "dialect/Builder/GraphBuilder.h"
#include "dialect/IR/StructureOps.h"

using namespace mlir;

namespace mps {

bool Term::hasRank() const { return isa<RankedTensorType>(value.getType()); }

static Value requireRank(Term x) {
  if (!x.hasRank())
    refuseUnknown("an operand whose rank is known only at run time");
  return x;
}

Extents Term::extents() const { return extentsOf(requireRank(*this)); }

ArrayRef<int64_t> Term::shape() const { return shapeOf(requireRank(*this)); }

int64_t Term::rank() const { return rankOf(requireRank(*this)); }

int64_t Term::normalize(int64_t axis) const {
  require(axis >= -rank() && axis < rank(),
          "axis " + Twine(axis) + " is outside rank " + Twine(rank()));
  return axis < 0 ? axis + rank() : axis;
}

int64_t Term::staticExtent(int64_t axis) const {
  if (extent(axis) == dynamic)
    refuseUnknown("a dynamic extent on axis " + Twine(axis) + " of " +
                  formatShape(extents()));
  return extent(axis);
}

Term Term::ofRank(int64_t lowest, int64_t highest) const {
  if (rank() < lowest || rank() > highest)
    reject("the operand " + formatShape(extents()) + " has the wrong rank");
  return *this;
}

Term Term::dims() const {
  if (isBound(value.getType()))
    return builder->ints(extents());
  return apply("shape").toIndex();
}

Term Term::dims(int64_t begin, int64_t end) const {
  return dims().slice(0, begin, end);
}

Term Term::dim(int64_t axis) const {
  Extent known = extents()[normalize(axis)];
  return known.isUnknown() ? dims().at(axis) : builder->ints(known);
}

Term Term::product() const {
  Term result = builder->ints(1);
  for (int64_t i = 0; i < staticExtent(0); ++i)
    result = result * at(i);
  return result;
}

bool Term::isShortList() const {
  return llvm::cast<TensorType>(value.getType()).hasStaticShape() &&
         rank() <= 1 && elementCountOf(value) <= 2 * maxRank &&
         (type().isInteger(1) || type().isSignedInteger(32) ||
          type().isSignedInteger(64));
}

std::optional<Shape> Term::getIntegers() const {
  if (isShortList() && isConstantInts(value))
    return getConstantInts(value);
  if (isShortList() && elementCountOf(value) == 0)
    return Shape();
  return std::nullopt;
}

std::optional<SmallVector<double>> Term::getFloats() const {
  auto op = value.getDefiningOp<ConstantOp>();
  auto elements = op ? dyn_cast<DenseFPElementsAttr>(op.getValue()) : nullptr;
  if (!elements)
    return std::nullopt;
  return llvm::map_to_vector(
      elements, [](const APFloat &number) { return number.convertToDouble(); });
}

Term Term::constant(double number) const {
  require(isFloat() || std::abs(number) < 0x1p63, "needs a float operand");
  return builder->scalar(number, type());
}

Term Term::constantOf(const Extent &number) const {
  if (number.isConstant())
    return constant(static_cast<double>(number.getConstantPart()));
  return builder
      ->constant(getIntsAttr(getTensorType({}, builder->getSi64()), {number}))
      .cast(type());
}

/// The type that stands while a shape rule cannot yet be asked.
static Type getResultType(StringRef mnemonic, Type operand) {
  MLIRContext *context = operand.getContext();
  if (mnemonic.ends_with("equal") || mnemonic == "less" ||
      mnemonic == "greater" || mnemonic.starts_with("is_"))
    return IntegerType::get(context, 1);
  if (mnemonic.starts_with("reduction_arg") || mnemonic == "arg_sort" ||
      mnemonic == "get_coordinates" || mnemonic == "non_zero" ||
      mnemonic == "shape")
    return getSi32(context);
  if (mnemonic == "real_part" || mnemonic == "imaginary_part")
    return getPartType(operand);
  return operand;
}

Term Term::apply(StringRef mnemonic, ArrayRef<Term> others,
                 Attributes attributes) const {
  Terms operands = *this;
  llvm::append_range(operands, others);
  return builder->emit(mnemonic, operands, attributes,
                       getResultType(mnemonic, type()))[0];
}

Term Term::cast(Type elementType) const {
  if (type() == elementType)
    return *this;
  return builder->emit(
      "cast", *this,
      builder->getNamedAttr("resultElementType", TypeAttr::get(elementType)),
      elementType)[0];
}

Term Term::toIndex() const { return cast(builder->getSi64()); }

Term Term::toF32() const {
  if (type().isF64())
    refuse("this operand in f64");
  return cast(builder->getF32Type());
}

static bool hasShape(Term x, const IntList &extents) {
  return x.hasRank() && extents.getNumbers() == x.extents();
}

Term Term::reshape(const IntList &extents) const {
  return hasShape(*this, extents) ? *this
                                  : apply("reshape", builder->ints(extents));
}

Term Term::broadcast(const IntList &extents) const {
  return hasShape(*this, extents)
             ? *this
             : apply("broadcast_to", builder->ints(extents));
}

Term Term::permute(ArrayRef<int64_t> order) const {
  if (hasRank() && llvm::equal(order, llvm::seq(rank())))
    return *this;
  return apply("permute", builder->ints(order));
}

Term Term::moveAxis(int64_t from, int64_t to) const {
  from = normalize(from);
  to = normalize(to);
  Shape order = axesBetween(0, rank());
  order.erase(order.begin() + from);
  order.insert(order.begin() + to, from);
  return permute(order);
}

Term Term::unsqueeze(ArrayRef<int64_t> axes) const {
  return axes.empty() ? *this : apply("expand_dims", builder->ints(axes));
}

Term Term::squeeze(ArrayRef<int64_t> axes) const {
  return axes.empty() ? *this : apply("squeeze", builder->ints(axes));
}

Term Term::along(int64_t axis, Term target) const {
  return ofRank(1).unsqueeze(
      axesBetween(1, target.rank() - target.normalize(axis)));
}

Term Term::slice(int64_t axis, const IntList &begin, const IntList &end,
                 int64_t step) const {
  axis = normalize(axis);
  Extent whole = extents()[axis];
  if (step == 1 && !whole.isUnknown() && begin.getNumbers() == Extents{0} &&
      end.getNumbers() == Extents{whole})
    return *this;
  Shape zeros(axis, 0);
  Shape steps(axis + 1, 1);
  steps[axis] = step;
  int64_t leadingAxes = (uint64_t{1} << axis) - 1;
  return apply("strided_slice",
               {builder->ints({zeros, begin}), builder->ints({zeros, end}),
                builder->ints(steps)},
               {builder->integer("begin_mask", leadingAxes),
                builder->integer("end_mask", leadingAxes)});
}

Term Term::at(int64_t index) const {
  return gather(builder->ints(index < 0 ? index + staticExtent(0) : index), 0);
}

Terms Term::split(int64_t axis, int64_t count, Term sizes) const {
  SmallVector<NamedAttribute> attributes;
  if (sizes)
    require(areCompatible(sizes.ofRank(1).extent(0), count),
            "needs a size for each output");
  else
    attributes.push_back(builder->integer("num_splits", count));
  return builder->emit("split", {*this, builder->ints(axis), sizes}, attributes,
                       SmallVector<Type>(count, type()));
}

Term Term::pad(int64_t axis, const IntList &before, const IntList &after,
               double fill) const {
  Shape leading(normalize(axis), 0), trailing(rank() - normalize(axis) - 1, 0);
  Term padded =
      apply("pad", {builder->ints({leading, before, trailing}),
                    builder->ints({leading, after, trailing}), constant(fill)});
  Extents exact = extents();
  exact[normalize(axis)] = padded.extents()[normalize(axis)];
  padded.value.setType(getTensorType(exact, type()));
  return padded;
}

Term Term::reverse(int64_t axis) const {
  return apply("reverse", builder->ints(axis));
}

Term Term::gather(Term indices, int64_t axis) const {
  return apply("gather", {indices, builder->ints(axis)});
}

Term Term::gatherAlong(Term indices, int64_t axis) const {
  return apply("gather_along_axis", {indices, builder->ints(axis)});
}

Term Term::positions(int64_t axis) const {
  return builder->range(dim(axis)).along(axis, *this);
}

Term Term::softmax(int64_t axis) const {
  return apply("softmax", builder->ints(axis));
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

std::optional<Extents> IntList::getNumbers() const {
  Extents all;
  for (const Part &part : parts) {
    if (part.tensor)
      return std::nullopt;
    all.append(part.numbers);
  }
  return all;
}

Term operator-(Term x) { return x.apply("negative"); }

Term select(Term condition, Term ifTrue, Term ifFalse) {
  return condition.getBuilder().emit("select", {condition, ifTrue, ifFalse}, {},
                                     ifTrue.type())[0];
}

Term select(Term condition, Term ifTrue, double ifFalse) {
  return select(condition, ifTrue, ifTrue.constant(ifFalse));
}

Term maximum(Term x, Term y) {
  return x.apply(x.isFloat() ? "maximum_with_nan_propagation" : "maximum", y);
}

Term minimum(Term x, Term y) {
  return x.apply(x.isFloat() ? "minimum_with_nan_propagation" : "minimum", y);
}

Term atLeast(Term x, double lowest) { return maximum(x, x.constant(lowest)); }

Term clip(Term x, Term lowest, Term highest) {
  return minimum(maximum(x, lowest), highest);
}

Term concat(ArrayRef<Term> pieces, int64_t axis) {
  require(!pieces.empty(), "has nothing to join");
  if (pieces.size() == 1)
    return pieces[0];
  Terms others(pieces.drop_front());
  others.push_back(pieces[0].getBuilder().ints(axis));
  return pieces[0].apply("concat", others);
}

Term matmul(Term lhs, Term rhs, bool transposeLhs, bool transposeRhs) {
  GraphBuilder &builder = lhs.getBuilder();
  return lhs.apply("matmul", rhs,
                   {builder.flag("transpose_lhs", transposeLhs),
                    builder.flag("transpose_rhs", transposeRhs)});
}

Shape axesBetween(int64_t begin, int64_t end) {
  return llvm::to_vector(llvm::seq(begin, std::max(begin, end)));
}

} // namespace mps
