#include "dialect/IR/SliceGeometry.h"
#include "dialect/IR/SliceOps.h"
#include "dialect/Import/Tensor.h"
#include "dialect/Support/Errors.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace mps::importer {

static std::optional<int64_t> getStaticCount(Value value) {
  if (!cast<TensorType>(value.getType()).hasStaticShape() ||
      elementCountOf(value) > maxRank)
    return std::nullopt;
  return elementCountOf(value);
}

/// The shape that an op's last shape operand lists, as far as it is known.
static std::optional<Shape> getListedShape(Value list,
                                           const KnownIntegers &known) {
  std::optional<KnownIntegers::Elements> elements = known.lookup(list);
  if (!elements)
    return std::nullopt;
  return Shape(llvm::map_range(*elements, [](std::optional<int64_t> extent) {
    return extent >= 0 ? *extent : dynamic;
  }));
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
                                          const KnownIntegers &known) {
  StringRef name = op->getName().stripDialect();
  if (name == "reshape" || name.ends_with("_data_gradient"))
    return getListedShape(op->getOperands().back(), known);
  if (name == "get_coordinates")
    return getListedShape(op->getOperand(0), known);
  if (!llvm::all_of(op->getOperandTypes(), llvm::IsaPred<RankedTensorType>))
    return std::nullopt;

  if (auto slice = dyn_cast<StridedSliceOp>(op))
    return estimateShape(slice);

  ArrayRef<int64_t> input = shapeOf(op->getOperand(0));
  int64_t rank = std::ssize(input);
  if (name == "broadcast_to") {
    std::optional<Shape> shape = getListedShape(op->getOperand(1), known);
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
    std::optional<Shape> axis = known.lookupAll(op->getOperand(1));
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

SmallVector<Tensor> Emitter::emit(StringRef mnemonic, ArrayRef<Tensor> operands,
                                  Attributes attributes,
                                  TypeRange resultElementTypes) {
  std::string problem;
  bool isOurGap = false;
  ScopedDiagnosticHandler handler(getContext(), [&](Diagnostic &diagnostic) {
    problem = diagnostic.str();
    isOurGap = isUnsupported(diagnostic);
  });
  Operation *op = build(
      mnemonic,
      llvm::map_to_vector(operands, [](Tensor x) { return x.getValue(); }),
      attributes, resultElementTypes);
  if (isOurGap)
    refuse(problem);
  require(problem.empty(), problem);
  require(!mixesElementTypes(op), "the operands' element types differ");
  if (!canInferResultTypes(op))
    if (std::optional<Shape> shape = estimateShape(op, known))
      for (Value result : op->getResults())
        result.setType(RankedTensorType::get(*shape, elementTypeOf(result)));
  // The shapes agree, so what is left is a type or a size that mps lacks.
  if (failed(verify(op)))
    refuse(problem);

  known.propagate(op);
  return llvm::map_to_vector(op->getResults(), [&](Value result) {
    std::optional<Shape> numbers = known.lookupAll(result);
    if (!numbers)
      return wrap(result);
    auto type = llvm::cast<ShapedType>(result.getType());
    return wrap(constant(DenseElementsAttr::get(
        type, llvm::map_to_vector(*numbers, [&](int64_t number) {
          return APInt(64, number, true).trunc(type.getElementTypeBitWidth());
        }))));
  });
}

Tensor Emitter::list(ArrayRef<Extent> parts) {
  if (llvm::none_of(parts, [](const Extent &part) { return !!part.tensor; }))
    return integers(Shape(llvm::map_range(
        parts, [](const Extent &part) { return part.number; })));
  SmallVector<Tensor> pieces;
  for (const Extent &part : parts) {
    Tensor piece = part.tensor ? part.tensor.toIndex() : integers(part.number);
    bool isVector = piece.hasRank() && piece.rank() == 1;
    pieces.push_back(isVector ? piece : piece.reshape({-1}));
  }
  return concat(pieces, 0);
}

Tensor Emitter::range(Extent count) {
  return emit("get_coordinates", {list(count), integers(0)}, {},
              getSi32(getContext()))[0]
      .toIndex();
}

} // namespace mps::importer
