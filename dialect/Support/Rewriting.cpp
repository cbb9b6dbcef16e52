#include "dialect/Support/Rewriting.h"

using namespace mlir;

namespace mps {

NamedAttrList getAllAttributes(Operation *op) {
  NamedAttrList attributes(op->getRawDictionaryAttrs());
  if (auto properties =
          dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute()))
    for (NamedAttribute property : properties)
      attributes.set(property.getName(), property.getValue());
  return attributes;
}

Operation *renameOp(Operation *op, StringRef name) {
  OperationState state(op->getLoc(), name, op->getOperands(),
                       op->getResultTypes(),
                       op->getRawDictionaryAttrs().getValue());
  state.addSuccessors(op->getSuccessors());
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  Operation *renamed = OpBuilder(op).create(state);
  op->replaceAllUsesWith(renamed);
  op->erase();
  return renamed;
}

Value createDeclared(ImplicitLocOpBuilder &builder, StringRef mnemonic,
                     ValueRange operands, Type type,
                     ArrayRef<NamedAttribute> attributes) {
  OperationState state(builder.getLoc(), ("mps." + mnemonic).str(), operands,
                       type, attributes);
  return builder.OpBuilder::create(state)->getResult(0);
}

} // namespace mps
