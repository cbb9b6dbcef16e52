#include "dialect/Builder/CheckedBuilder.h"

#include "dialect/IR/SliceGeometry.h"
#include "dialect/IR/SliceOps.h"
#include "dialect/Support/Errors.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace mps {

static std::optional<int64_t> getStaticCount(Value value) {
  if (!cast<TensorType>(value.getType()).hasStaticShape() ||
      elementCountOf(value) > maxRank)
    return std::nullopt;
  return elementCountOf(value);
}

/// The shape that an operand lists, as far as it is known.
static std::optional<Shape> getListedShape(Term list,
                                           const IntegerFolder &folder) {
  if (!list.isShortList())
    return std::nullopt;
  return llvm::map_to_vector(llvm::seq(elementCountOf(list)), [&](int64_t i) {
    IntegerFolder::Element extent = folder.lookup(list, i);
    return extent && isProvablyAtMost(0, *extent)
               ? static_cast<int64_t>(*extent)
               : dynamic;
  });
}

/// Only the axes that a slice cuts lose their extents.
static std::optional<Shape> estimateShape(StridedSliceOp op) {
  std::optional<int64_t> count = getStaticCount(op.getStarts());
  SliceBounds bounds = SliceBounds::of(op);
  if (!count)
    return bounds.shrinkMask == 0
               ? std::optional(Shape(rankOf(op.getInput()), dynamic))
               : std::nullopt;
  bool hasUnitSteps = isConstantInts(op.getStrides()) &&
                      llvm::all_of(getConstantInts(op.getStrides()),
                                   [](int64_t step) { return step == 1; });
  Shape shape;
  for (auto [axis, extent] : llvm::enumerate(shapeOf(op.getInput()))) {
    bool isListed = std::cmp_less(axis, *count);
    auto has = [&](uint64_t mask) { return (mask >> axis & 1) != 0; };
    if (isListed && has(bounds.shrinkMask))
      continue;
    bool isWhole =
        !isListed || (hasUnitSteps && has(bounds.beginMask & bounds.endMask));
    shape.push_back(isWhole ? extent : dynamic);
  }
  return shape;
}

/// What can be said of the results of an op whose shape operands are not yet
/// constants, and whose own shape rule therefore says nothing.
static std::optional<Shape> estimateShape(Operation *op,
                                          ArrayRef<Term> operands,
                                          const IntegerFolder &folder) {
  StringRef name = op->getName().stripDialect();
  if (name == "reshape" || name.ends_with("_data_gradient"))
    return getListedShape(operands.back(), folder);
  if (name == "get_coordinates")
    return getListedShape(operands[0], folder);
  if (!llvm::all_of(op->getOperandTypes(), llvm::IsaPred<RankedTensorType>))
    return std::nullopt;

  if (auto slice = dyn_cast<StridedSliceOp>(op))
    return estimateShape(slice);

  ArrayRef<int64_t> input = shapeOf(op->getOperand(0));
  int64_t rank = std::ssize(input);
  if (name == "broadcast_to") {
    std::optional<Shape> shape = getListedShape(operands[1], folder);
    if (!shape)
      return std::nullopt;
    shape->insert(shape->begin(),
                  std::max<int64_t>(rank - std::ssize(*shape), 0), 1);
    for (auto [extent, own] :
         llvm::zip(llvm::reverse(*shape), llvm::reverse(input)))
      if (extent == 1 || own > 1)
        extent = own;
    return shape;
  }
  if (name.starts_with("cumulative_"))
    return Shape(input);
  if (name == "split") {
    std::optional<Shape> axis = operands[1].getIntegers();
    if (!axis || axis->size() != 1 || axis->front() < -rank ||
        axis->front() >= rank)
      return Shape(rank, dynamic);
    Shape shape(input);
    shape[(axis->front() + rank) % rank] = dynamic;
    return shape;
  }
  if (op->hasAttr("keep_dims") ||
      llvm::is_contained<ArrayRef<StringRef>>(
          {"pad", "tile", "top_k", "bottom_k", "resize"}, name))
    return Shape(rank, dynamic);
  std::optional<int64_t> count = getStaticCount(op->getOperands().back());
  if (!count || op->getNumOperands() != 2)
    return std::nullopt;
  if (name == "expand_dims")
    return Shape(rank + *count, dynamic);
  if ((name == "squeeze" || name.starts_with("reduction_")) && *count <= rank)
    return Shape(rank - *count, dynamic);
  return std::nullopt;
}

static bool mixesElementTypes(Operation *op) {
  return (op->hasTrait<OpTrait::SameOperandsElementType>() ||
          op->hasTrait<OpTrait::SameOperandsAndResultElementType>()) &&
         !llvm::all_equal(llvm::map_range(op->getOperands(), elementTypeOf));
}

Terms CheckedBuilder::emit(StringRef mnemonic, ArrayRef<Term> operands,
                           Attributes attributes,
                           TypeRange resultElementTypes) {
  std::string problem;
  bool isOurGap = false;
  ScopedDiagnosticHandler handler(getContext(), [&](Diagnostic &diagnostic) {
    problem = diagnostic.str();
    isOurGap = isUnsupported(diagnostic);
  });
  Operation *op = build(mnemonic, operands, attributes, resultElementTypes);
  if (isOurGap)
    refuse(problem);
  require(problem.empty(), problem);
  require(!mixesElementTypes(op), "the operands' element types differ");
  Terms present = getAll(op->getOperands());
  if (!canInferResultTypes(op))
    if (std::optional<Shape> shape = estimateShape(op, present, folder))
      for (Value result : op->getResults())
        result.setType(RankedTensorType::get(*shape, elementTypeOf(result)));
  // The shapes agree, so what is left is a type or a size that mps lacks.
  if (failed(verify(op)))
    refuse(problem);

  Terms results = getAll(op->getResults());
  auto isShortList = std::mem_fn(&Term::isShortList);
  if (llvm::all_of(results, isShortList) &&
      (mnemonic == "shape" || llvm::all_of(present, isShortList)))
    for (auto [result, value] : llvm::zip(results, folder.fold(op)))
      if (value)
        result = constant(value);
  return results;
}

} // namespace mps
