#include "dialect/Formats/Bytecode/UnregisteredRecords.h"

#include "dialect/Formats/Survey/ModelOps.h"

using namespace mlir;

namespace mps {
namespace {

struct RecordReader : BytecodeOpInterface::FallbackModel<RecordReader> {
  static LogicalResult readProperties(DialectBytecodeReader &reader,
                                      OperationState &state);
  /// MLIR asks only registered ops to write a record.
  void writeProperties(Operation *, DialectBytecodeWriter &) const {}
};

} // namespace

/// A record does not say how many segments its op has. Surplus ones stay 0.
static constexpr size_t maxSegmentCount = 16;

LogicalResult RecordReader::readProperties(DialectBytecodeReader &reader,
                                           OperationState &state) {
  MLIRContext *context = state.getContext();
  ModelOp op =
      lookupModelOp(state.name.getStringRef(), context).value_or(ModelOp());
  NamedAttrList properties;
  for (StringRef slot : op.slots) {
    Attribute value;
    if (slot == segmentArraySlot) {
      SmallVector<int32_t> sizes(maxSegmentCount);
      if (failed(reader.readSparseArray(MutableArrayRef(sizes))))
        return failure();
      slot = slot.trim("[]");
      value = DenseI32ArrayAttr::get(context, sizes);
    } else if (failed(slot.consume_back("?")
                          ? reader.readOptionalAttribute(value)
                          : reader.readAttribute(value))) {
      return failure();
    }
    // The scan has refused a value in a slot that has no name.
    if (value && !slot.empty())
      properties.set(slot, value);
  }
  state.propertiesAttr = properties.getDictionary(context);
  return success();
}

void addRecordReader(StringRef opName, MLIRContext *context) {
  OperationName(opName, context).attachInterface<RecordReader>();
}

} // namespace mps
