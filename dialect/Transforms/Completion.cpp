#include "dialect/Transforms/Completion.h"

#include "dialect/IR/ConvolutionOps.h"
#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/StructureOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mps {

static void setDefault(Operation *op, StringRef name, Attribute value) {
  if (!op->getAttr(name))
    op->setAttr(name, value);
}

static void completeCast(CastOp cast) {
  if (cast.getResultElementTypeAttr() || cast->getNumResults() != 1)
    return;
  Type type = cast->getResult(0).getType();
  for (NamedAttribute attribute : cast->getDiscardableAttrDictionary()) {
    if (auto stated = dyn_cast<TypeAttr>(attribute.getValue())) {
      type = stated.getValue();
      cast->removeDiscardableAttr(attribute.getName());
      break;
    }
  }
  cast.setResultElementType(getElementTypeOrSelf(type));
}

static void completeWindow(Operation *op, int64_t axisCount,
                           ArrayRef<int64_t> paddingShape) {
  Type ui64 = IntegerType::get(op->getContext(), 64, IntegerType::Unsigned);
  auto filled = [&](ArrayRef<int64_t> shape, uint64_t value) {
    return DenseElementsAttr::get(RankedTensorType::get(shape, ui64), value);
  };
  setDefault(op, "strides", filled(axisCount, 1));
  setDefault(op, "dilation_rates", filled(axisCount, 1));
  setDefault(op, "explicit_padding", filled(paddingShape, 0));
  if (!isa<DepthwiseConv3DOp>(op))
    setDefault(op, "groups", IntegerAttr::get(ui64, 1));
}

/// func.return wants a func.func with exactly its types, where mps.return takes
/// any function and compatible shapes.
static void relaxReturn(func::ReturnOp op) {
  auto function = dyn_cast_or_null<func::FuncOp>(op->getParentOp());
  TypeAttr typeAttr = function ? function.getFunctionTypeAttr() : nullptr;
  auto type = typeAttr ? dyn_cast<FunctionType>(typeAttr.getValue()) : nullptr;
  if (op->getNumResults() != 0 || op->getNumRegions() != 0 ||
      (type && llvm::equal(type.getResults(), op.getOperandTypes())))
    return;
  OpBuilder builder(op);
  GraphReturnOp::create(builder, op.getLoc(), op.getOperands());
  op.erase();
}

/// Without segment sizes, the operands that are present are the leading ones.
static void completeSegments(Operation *op) {
  auto stated = op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes");
  if (!stated || stated.size() < op->getNumOperands() ||
      llvm::count(stated.asArrayRef(), 0) != stated.size())
    return;
  SmallVector<int32_t> sizes(op->getNumOperands(), 1);
  sizes.resize(stated.size());
  op->setAttr("operandSegmentSizes",
              DenseI32ArrayAttr::get(op->getContext(), sizes));
}

void liftPlaceholders(FunctionOpInterface function) {
  function.walk([&](PlaceholderOp op) {
    unsigned index = function.getNumArguments();
    NamedAttrList attributes;
    if (op.getName())
      attributes.set(("mps.arg" + Twine(index)).str(), op.getNameAttr());
    if (failed(function.insertArgument(
            index, op.getType(), attributes.getDictionary(op.getContext()),
            op.getLoc())))
      return;
    op.replaceAllUsesWith(function.getArgument(index));
    op.erase();
  });
}

void completeOps(Operation *root) {
  root->walk([](Operation *op) {
    if (op->hasTrait<OpTrait::AttrSizedOperandSegments>())
      completeSegments(op);
    TypeSwitch<Operation *>(op)
        .Case(completeCast)
        .Case(relaxReturn)
        .Case<Conv2DOp, Conv2DDataGradientOp>(
            [](Operation *conv) { completeWindow(conv, 4, {4, 2}); })
        .Case([](DepthwiseConv3DOp conv) { completeWindow(conv, 3, {6}); });
  });
}

} // namespace mps
