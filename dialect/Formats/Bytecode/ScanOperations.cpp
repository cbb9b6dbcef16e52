#include "dialect/Formats/Bytecode/ScanOperations.h"

#include "dialect/Formats/Bytecode/Producer.h"
#include "dialect/Formats/Survey/ModelOps.h"
#include "dialect/Support/Nesting.h"
#include "mlir/Bytecode/Encoding.h"

using namespace mlir;
using namespace mlir::bytecode::OpEncodingMask;

namespace mps {
namespace {

struct ValueFacts {
  bool isDefined = false;
  uint64_t useCount = 0;
  /// How many uses the value's stored order of uses presumes.
  uint64_t orderedUseCount = 0;
};

/// Values are numbered through a region and those around it, up to one that is
/// isolated from above. Each region reserves its numbers when it starts.
struct RegionState {
  std::vector<ValueFacts> &values;
  size_t nextValue;
  uint64_t blockCount;
  unsigned depth;
};

class OperationScanner {
public:
  OperationScanner(const Container &container, EntryScanner &entries,
                   MLIRContext *context, Survey &survey, OpVisitor visit)
      : container(container), entries(entries), context(context),
        survey(survey), visit(visit), isGeneric(container.isGeneric()) {}

  void scanBlock(Cursor &cursor, RegionState &region);

private:
  void scanOp(Cursor &cursor, RegionState &region);
  void scanRegions(Cursor &cursor, RegionState &parent);
  void scanRegion(Cursor &cursor, std::vector<ValueFacts> &values,
                  unsigned depth);
  void scanRecord(Cursor record, const Container::OpName &name,
                  const ModelOp &op, NamedAttrList &attributes);
  void scanSlots(Cursor record, StringRef name, const ModelOp &op,
                 NamedAttrList &attributes);
  bool areSlotsCertain(const ModelOp &op) const;
  void readDictionary(Cursor &cursor, NamedAttrList &attributes);

  const Container &container;
  EntryScanner &entries;
  MLIRContext *context;
  Survey &survey;
  OpVisitor visit;
  bool isGeneric;
};

} // namespace

static void skipSegmentArray(Cursor &record) {
  auto [count, isSparse] = record.readFlagged();
  if (isSparse && count > 0 && record.readVarInt() > 8)
    record.fail("the indices of a sparse array are too wide");
  for (record.checkCount(count); count > 0; --count)
    record.readVarInt();
}

static MutableArrayRef<ValueFacts>
defineValues(const Cursor &cursor, RegionState &region, uint64_t count) {
  if (count > region.values.size() - region.nextValue)
    cursor.fail("a region has more values than it declares");
  auto values = MutableArrayRef(region.values).slice(region.nextValue, count);
  for (ValueFacts &value : values)
    value.isDefined = true;
  region.nextValue += count;
  return values;
}

static void scanUseOrders(Cursor &cursor, MutableArrayRef<ValueFacts> values) {
  bool isList = values.size() > 1;
  for (uint64_t left = isList ? cursor.readCount() : 1; left > 0; --left) {
    ValueFacts &value = values[cursor.checkIndex(
        isList ? cursor.readVarInt() : 0, values.size(), "value")];
    for (uint64_t uses = cursor.checkCount(cursor.readFlagged().value);
         uses > 0; --uses)
      value.orderedUseCount = std::max(value.orderedUseCount,
                                       cursor.readIndex(UINT32_MAX, "use") + 1);
  }
}

void OperationScanner::readDictionary(Cursor &cursor,
                                      NamedAttrList &attributes) {
  auto dictionary = dyn_cast<DictionaryAttr>(entries.readAttribute(cursor));
  if (!dictionary)
    cursor.fail("an op's attributes are not a dictionary");
  for (NamedAttribute attribute : dictionary)
    attributes.set(attribute.getName(), attribute.getValue());
}

void OperationScanner::scanSlots(Cursor record, StringRef name,
                                 const ModelOp &op, NamedAttrList &attributes) {
  for (auto [position, spelling] : llvm::enumerate(op.slots)) {
    StringRef slot = spelling;
    if (slot == segmentArraySlot) {
      skipSegmentArray(record);
      continue;
    }
    auto [index, isPresent] = slot.consume_back("?")
                                  ? record.readFlagged()
                                  : Cursor::Flagged{record.readVarInt(), true};
    if (!isPresent && index != 0)
      record.fail("an optional attribute is expected");
    if (!isPresent)
      continue;
    Attribute value = entries.getAttribute(index, record);
    // A dictionary in a nameless slot is ours; see PropertySlots.cpp.
    if (slot.empty() && isa_and_present<DictionaryAttr>(value) && op.evidence)
      continue;
    if (slot.empty())
      survey.noteUnsupported("properties",
                             "slot " + Twine(position) + " of " + name);
    else
      attributes.set(slot, value);
  }
  record.expectEnd("the record");
}

/// If not, a record that does not fit may be what its writer meant.
bool OperationScanner::areSlotsCertain(const ModelOp &op) const {
  if (getFormatRevision(container.producer))
    return true;
  Version version = container.dialectVersion.value_or(Version());
  return op.evidence == Evidence::File && version >= oldestVersion &&
         version <= newestVersion;
}

void OperationScanner::scanRecord(Cursor record, const Container::OpName &name,
                                  const ModelOp &op,
                                  NamedAttrList &attributes) {
  if (isGeneric && !name.wasRegistered) {
    readDictionary(record, attributes);
    record.expectEnd("a property record");
    return;
  }
  try {
    scanSlots(record, name.name, op, attributes);
  } catch (const DamageError &error) {
    if (areSlotsCertain(op))
      throw DamageError(std::string(error.what()) + " (the properties of " +
                        name.name + ")");
    survey.noteUnsupported("properties",
                           "those of " + name.name + " as written here");
  }
}

void OperationScanner::scanOp(Cursor &cursor, RegionState &region) {
  const Container::OpName &opName =
      container.opNames[cursor.readIndex(container.opNames.size(), "op name")];
  StringRef name = opName.name;
  survey.noteOp(name);
  uint8_t mask = cursor.readByte();
  auto readCountIf = [&](uint8_t bit) {
    return mask & bit ? cursor.readCount() : 0;
  };
  entries.readAttribute(cursor);

  NamedAttrList attributes;
  if (mask & kHasAttrs)
    readDictionary(cursor, attributes);
  ScannedOp op{name};
  if (visit)
    op.attributes = attributes.getDictionary(context);
  bool isFunction = name == "mps.func" || name == "func.func";
  if (mask & kHasProperties) {
    ArrayRef<Cursor> records = container.propertyRecords;
    op.record = records[cursor.readIndex(records.size(), "record")];
    if (auto known = lookupModelOp(name, context);
        known && (!visit || isFunction))
      scanRecord(op.record, opName, *known, attributes);
  }
  if (isFunction)
    survey.noteFunction(attributes.getDictionary(context));

  uint64_t resultCount = readCountIf(kHasResults);
  for (uint64_t left = resultCount; left > 0; --left)
    op.resultTypes.push_back(entries.readType(cursor));
  for (uint64_t left = readCountIf(kHasOperands); left > 0; --left) {
    op.operands.push_back(cursor.readIndex(region.values.size(), "value"));
    ValueFacts &operand = region.values[op.operands.back()];
    if (!operand.isDefined)
      cursor.fail(name + " uses a value before it is defined");
    ++operand.useCount;
  }
  for (uint64_t left = readCountIf(kHasSuccessors); left > 0; --left)
    cursor.readIndex(region.blockCount, "block");
  op.firstResult = region.nextValue;
  if (visit)
    visit(op);
  MutableArrayRef<ValueFacts> results =
      defineValues(cursor, region, resultCount);
  if (mask & kHasUseListOrders &&
      container.formatVersion >= bytecode::kUseListOrdering)
    scanUseOrders(cursor, results);
  if (mask & kHasInlineRegions)
    scanRegions(cursor, region);
}

void OperationScanner::scanRegions(Cursor &cursor, RegionState &parent) {
  auto [count, isIsolated] = cursor.readFlagged();
  cursor.checkCount(count);
  if (parent.depth == maxRegionDepth)
    cursor.fail("regions nest deeper than the limit of " +
                Twine(maxRegionDepth));
  std::vector<ValueFacts> isolatedValues;
  auto scanEach = [&](Cursor &source) {
    for (uint64_t left = count; left > 0; --left)
      scanRegion(source, isIsolated ? isolatedValues : parent.values,
                 parent.depth + 1);
  };
  if (!isIsolated || count == 0 ||
      container.formatVersion < bytecode::kLazyLoading) {
    scanEach(cursor);
    return;
  }
  auto [id, section] = cursor.readSection();
  if (id != bytecode::Section::kIR)
    section.fail("a section of ops is expected");
  scanEach(section);
  section.expectEnd("a section of ops");
}

void OperationScanner::scanRegion(Cursor &cursor,
                                  std::vector<ValueFacts> &values,
                                  unsigned depth) {
  uint64_t blockCount = cursor.readCount();
  if (blockCount == 0)
    return;
  size_t firstValue = values.size();
  values.resize(firstValue + cursor.readCount());
  RegionState region{values, firstValue, blockCount, depth};
  for (uint64_t left = blockCount; left > 0; --left)
    scanBlock(cursor, region);
  if (region.nextValue != values.size())
    cursor.fail("a region has fewer values than it declares");
  for (const ValueFacts &value : ArrayRef(values).drop_front(firstValue))
    if (value.orderedUseCount > value.useCount)
      cursor.fail("an order of uses names a use that does not exist");
  values.resize(firstValue);
}

void OperationScanner::scanBlock(Cursor &cursor, RegionState &region) {
  auto [opCount, hasArguments] = cursor.readFlagged();
  if (hasArguments) {
    uint64_t argumentCount = cursor.readCount();
    for (uint64_t left = argumentCount; left > 0; --left) {
      auto [type, hasLocation] =
          container.formatVersion >= bytecode::kElideUnknownBlockArgLocation
              ? cursor.readFlagged()
              : Cursor::Flagged{cursor.readVarInt(), true};
      entries.getType(type, cursor);
      if (hasLocation)
        entries.readAttribute(cursor);
    }
    MutableArrayRef<ValueFacts> arguments =
        defineValues(cursor, region, argumentCount);
    if (container.formatVersion >= bytecode::kUseListOrdering &&
        cursor.readByte() != 0)
      scanUseOrders(cursor, arguments);
  }
  for (uint64_t left = cursor.checkCount(opCount); left > 0; --left)
    scanOp(cursor, region);
}

void scanOperations(const Container &container, EntryScanner &entries,
                    MLIRContext *context, Survey &survey, OpVisitor visit) {
  Cursor cursor = container.operations;
  std::vector<ValueFacts> noValues;
  RegionState top{noValues, 0, 0, 0};
  OperationScanner(container, entries, context, survey, visit)
      .scanBlock(cursor, top);
  cursor.expectEnd("the section of ops");
}

} // namespace mps
