#include "dialect/Import/StableHlo/Formulas.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mps::stablehlo {

Type getBitsType(Term x, bool isSigned) {
  return x.getBuilder().getIntegerType(getBitWidth(x.type()), isSigned);
}

Term getTotalOrder(Term x) {
  Term bits = bitcast(x, getBitsType(x, /*isSigned=*/true));
  Term lowest = bits.constant(1).apply(
      "bitwise_left_shift", bits.constant(getBitWidth(x.type()) - 1));
  return select(bits < 0, lowest - bits - 1, bits);
}

Type getProductType(const Instruction &op) {
  Type lhs = op.input(0).type(), rhs = op.input(1).type(),
       result = op.getResultElement();
  if (result.isInteger() && lhs.isInteger() && rhs.isInteger())
    return result.isInteger(1) || getBitWidth(result) < 8 ? op.builder.getSi64()
                                                          : result;
  if (lhs == result && rhs == result)
    return result;
  if (isa<ComplexType>(result))
    return getWideType(result);
  return lhs.isF64() || rhs.isF64() || result.isF64()
             ? Type(op.builder.getF64Type())
             : op.builder.getF32Type();
}

IntList getExtents(Term x, ArrayRef<int64_t> axes) {
  IntList extents;
  for (int64_t axis : axes)
    extents.append(x.dim(axis));
  return extents;
}

Term countElements(Term x, ArrayRef<int64_t> axes) {
  return x.getBuilder().ints(getExtents(x, axes)).product();
}

Shape getOtherAxes(int64_t rank, ArrayRef<int64_t> axes) {
  return llvm::filter_to_vector(axesBetween(0, rank), [&](int64_t axis) {
    return !llvm::is_contained(axes, axis);
  });
}

Shape joinAxes(ArrayRef<Shape> lists) {
  Shape all;
  for (const Shape &list : lists)
    all.append(list);
  return all;
}

Term unpermute(Term x, ArrayRef<int64_t> order) {
  return x.permute(invertPermutationVector(order));
}

Term toPosition(Term indices) {
  require(indices.type().isInteger(), "needs integer indices");
  return (indices.type().isUnsignedInteger(64)
              ? minimum(indices, indices.constant(0x1p62))
              : indices)
      .toIndex();
}

Term padFully(Term x, Term fill, Term before, Term after,
              ArrayRef<int64_t> interior) {
  GraphBuilder &builder = x.getBuilder();
  int64_t rank = x.rank();
  require(std::ssize(interior) == rank && before.ofRank(1).extent(0) == rank &&
              after.ofRank(1).extent(0) == rank,
          "needs amounts for each axis");
  for (int64_t axis : llvm::seq(rank)) {
    int64_t gap = interior[axis];
    require(gap >= 0 && gap <= INT32_MAX, "an amount is out of range");
    if (gap == 0)
      continue;
    Shape none(rank + 1, 0), gaps = none;
    gaps[axis + 1] = gap;
    Term size = x.dim(axis) * Extent(gap + 1);
    x = x.unsqueeze(axis + 1)
            .apply("pad", {builder.ints(none), builder.ints(gaps), fill})
            .reshape({getExtents(x, axesBetween(0, axis)), size,
                      getExtents(x, axesBetween(axis + 1, rank))})
            .slice(axis, 0, atLeast(size - Extent(gap), 0));
  }
  if (builder.ints({before, after}).getIntegers() == Shape(2 * rank, 0))
    return x;
  return padWithConstant(x, before.toIndex(), after.toIndex(), fill);
}

Shape takeAlternate(ArrayRef<int64_t> pairs, size_t first) {
  Shape taken;
  for (size_t i = first; i < pairs.size(); i += 2)
    taken.push_back(pairs[i]);
  return taken;
}

} // namespace mps::stablehlo
