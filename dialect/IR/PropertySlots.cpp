#include "dialect/IR/PropertySlots.h"

#include "dialect/IR/SegmentSlot.h"
#include "dialect/Support/Errors.h"
#include "mlir/IR/Operation.h"

using namespace mlir;

namespace mps {

static DenseI32ArrayAttr getSegmentSizes(Operation *op) {
  return op->getAttrOfType<DenseI32ArrayAttr>(segmentArraySlot.trim("[]"));
}

static LogicalResult readSegmentSizes(DialectBytecodeReader &reader,
                                      OperationName name,
                                      NamedAttrList &attributes) {
  // The record does not say how many there are, but a blank op does.
  OwningOpRef<Operation *> blank = Operation::create(
      OperationState(UnknownLoc::get(reader.getContext()), name));
  SmallVector<int32_t> sizes(getSegmentSizes(*blank).size());
  if (failed(reader.readSparseArray(MutableArrayRef(sizes))))
    return failure();
  attributes.append(segmentArraySlot.trim("[]"),
                    DenseI32ArrayAttr::get(reader.getContext(), sizes));
  return success();
}

/// Apple's tools were never seen to fill a nameless slot. We put a dictionary
/// there, of the op's attributes whose own slot is unknown.
static bool holdsOwnAttributes(DictionaryAttr dictionary, OperationName name) {
  return llvm::all_of(dictionary, [&](NamedAttribute attribute) {
    return llvm::is_contained(name.getAttributeNames(), attribute.getName());
  });
}

LogicalResult readPropertySlots(DialectBytecodeReader &reader,
                                OperationName name,
                                ArrayRef<StringLiteral> slots,
                                OpaqueProperties properties) {
  NamedAttrList attributes;
  for (StringRef slot : slots) {
    if (slot == segmentArraySlot) {
      if (failed(readSegmentSizes(reader, name, attributes)))
        return failure();
      continue;
    }
    Attribute value;
    if (failed(slot.consume_back("?") ? reader.readOptionalAttribute(value)
                                      : reader.readAttribute(value)))
      return failure();
    if (!value)
      continue;
    if (auto extras = dyn_cast<DictionaryAttr>(value);
        extras && slot.empty() && holdsOwnAttributes(extras, name)) {
      attributes.append(extras.getValue());
      continue;
    }
    if (slot.empty())
      return emitUnsupported(UnknownLoc::get(reader.getContext()))
             << "'" << name << "' has a property of unknown meaning: " << value;
    attributes.append(slot, value);
  }
  return name.setOpPropertiesFromAttribute(
      name, properties, attributes.getDictionary(reader.getContext()),
      [&] { return std::move(reader.emitError() << "'" << name << "': "); });
}

/// Null if there are none.
static Attribute getAttributesWithoutSlot(Operation *op,
                                          ArrayRef<StringLiteral> slots) {
  NamedAttrList attributes;
  op->getName().populateInherentAttrs(op, attributes);
  for (StringRef slot : slots)
    attributes.erase(slot.rtrim('?'));
  return attributes.empty() ? nullptr
                            : attributes.getDictionary(op->getContext());
}

void writePropertySlots(DialectBytecodeWriter &writer, Operation *op,
                        ArrayRef<StringLiteral> slots) {
  for (StringRef slot : slots) {
    if (slot == segmentArraySlot) {
      writer.writeSparseArray(getSegmentSizes(op).asArrayRef());
      continue;
    }
    bool isOptional = slot.consume_back("?");
    Attribute value = slot.empty()
                          ? getAttributesWithoutSlot(op, slots)
                          : op->getInherentAttr(slot).value_or(nullptr);
    if (isOptional)
      writer.writeOptionalAttribute(value);
    else
      writer.writeAttribute(value);
  }
}

} // namespace mps
