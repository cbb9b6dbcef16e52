#include "dialect/IR/PropertySlots.h"

#include "dialect/Support/Errors.h"
#include "mlir/IR/Operation.h"

using namespace mlir;

namespace mps {

LogicalResult readPropertySlots(DialectBytecodeReader &reader,
                                OperationName name,
                                ArrayRef<StringLiteral> slots,
                                OpaqueProperties properties) {
  NamedAttrList attributes;
  for (StringRef slot : slots) {
    Attribute value;
    if (failed(slot.consume_back("?") ? reader.readOptionalAttribute(value)
                                      : reader.readAttribute(value)))
      return failure();
    if (!value)
      continue;
    if (slot.empty())
      return emitUnsupported(UnknownLoc::get(reader.getContext()))
             << "'" << name << "' has a property of unknown meaning: " << value;
    attributes.append(slot, value);
  }
  return name.setOpPropertiesFromAttribute(
      name, properties, attributes.getDictionary(reader.getContext()),
      [&] { return std::move(reader.emitError() << "'" << name << "': "); });
}

void writePropertySlots(DialectBytecodeWriter &writer, Operation *op,
                        ArrayRef<StringLiteral> slots) {
  for (StringRef slot : slots) {
    bool isOptional = slot.consume_back("?");
    Attribute value = op->getInherentAttr(slot).value_or(nullptr);
    if (isOptional)
      writer.writeOptionalAttribute(value);
    else
      writer.writeAttribute(value);
  }
}

} // namespace mps
