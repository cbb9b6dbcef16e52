#include "dialect/IR/GraphOp.h"

#include "dialect/IR/SegmentSlot.h"
#include "dialect/IR/ShapeRules.h"
#include "dialect/Support/Errors.h"
#include "mlir/IR/TypeUtilities.h"

#include "dialect/IR/GraphOp.cpp.inc"

using namespace mlir;

namespace mps {

SmallVector<Value> presentValues(ArrayRef<Value> values) {
  return llvm::filter_to_vector(values, [](Value value) { return !!value; });
}

LogicalResult verifyTensorLimits(Type type,
                                 function_ref<InFlightDiagnostic()> emitError) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor)
    return success();
  if (tensor.getEncoding() && !isSymbolic(tensor))
    return emitError() << "has a tensor with an encoding: " << type;
  if (tensor.getRank() > maxRank)
    return emitError() << "has a tensor of rank " << tensor.getRank()
                       << "; the limit is " << maxRank;
  if (!fitsElementLimit(extentsOf(tensor)))
    return emitError() << "has " << type
                       << ", which exceeds the limit of 2^48 elements";
  return success();
}

bool canInferResultTypes(Operation *op) {
  return llvm::all_of(op->getOperandTypes(), llvm::IsaPred<RankedTensorType>) &&
         llvm::all_of(cast<GraphOp>(op).getShapeOperands(), isConstantInts);
}

static Type refine(TensorType declared, TensorType inferred) {
  if (declared.getElementType() != inferred.getElementType() ||
      failed(verifyCompatibleShape(declared, inferred)))
    return nullptr;
  if (!declared.hasRank() || !inferred.hasRank())
    return declared.hasRank() ? declared : inferred;
  if (declared == inferred)
    return declared;
  Extents shape = extentsOf(declared);
  for (auto [a, b] : llvm::zip(shape, extentsOf(inferred))) {
    if (!areCompatible(a, b))
      return nullptr;
    a = a.isUnknown() ? b : a;
  }
  return getTensorType(shape, declared.getElementType());
}

InferredTypes refineResultTypes(Operation *op) {
  InferredTypes types = cast<GraphOp>(op).inferResultTypes();
  if (failed(types))
    return failure();
  if (types->size() != op->getNumResults())
    return op->emitOpError() << "has " << op->getNumResults()
                             << " results, but should have " << types->size();
  for (auto [declared, type] : llvm::zip(op->getResultTypes(), *types)) {
    Type refined = refine(cast<TensorType>(declared), cast<TensorType>(type));
    if (!refined)
      return op->emitOpError() << "declares the result " << declared
                               << ", but its operands give " << type;
    if (failed(verifyTensorLimits(refined, [&] { return op->emitOpError(); })))
      return failure();
    type = refined;
  }
  return types;
}

LogicalResult bindResultTypes(Operation *op) {
  if (!canInferResultTypes(op))
    return emitUnsupported(op) << "has a shape or axis that is not known";
  InferredTypes types = refineResultTypes(op);
  if (failed(types))
    return failure();
  for (auto [result, type] : llvm::zip(op->getResults(), *types))
    result.setType(type);
  return success();
}

std::vector<StringLiteral> orderSlots(Evidence evidence,
                                      std::vector<StringLiteral> slots) {
  if (evidence == Evidence::File)
    return slots;
  bool hasSegments = std::erase(slots, segmentArraySlot.trim("[]")) > 0;
  llvm::sort(slots, [](StringRef a, StringRef b) {
    return a.rtrim('?') < b.rtrim('?');
  });
  if (hasSegments)
    slots.push_back(segmentArraySlot);
  return slots;
}

LogicalResult verifyGraphOp(Operation *op) {
  // Ignoring an attribute that we do not know could change the numbers.
  if (op->getNumRegions() == 0)
    for (NamedAttribute attribute : op->getDiscardableAttrs())
      if (!attribute.getName().getValue().contains('.'))
        return emitUnsupported(op)
               << "has the unknown attribute " << attribute.getName();

  for (TypeRange types :
       {TypeRange(op->getOperandTypes()), TypeRange(op->getResultTypes())})
    for (Type type : types)
      if (failed(verifyTensorLimits(type, [&] { return op->emitOpError(); })))
        return failure();
  return canInferResultTypes(op) ? LogicalResult(refineResultTypes(op))
                                 : success();
}

} // namespace mps
