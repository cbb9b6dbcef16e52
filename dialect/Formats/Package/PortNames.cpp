#include "dialect/Formats/Package/PortNames.h"

#include "dialect/Formats/Bytecode/Container.h"
#include "dialect/IR/Feature.h"
#include "mlir/Bytecode/Encoding.h"

using namespace mlir;

namespace mps {

namespace {

/// An op of the `aicode` dialect.
struct AiOp {
  StringRef name;
  Cursor record;
  SmallVector<uint64_t> operands;
  uint64_t resultCount = 0;
  /// Its one region, which is isolated.
  Cursor region;
};

/// An input of the model, by its name, or a result of the delegate.
using Origin = std::variant<StringRef, size_t>;
using Origins = SmallVector<Origin>;

/// Follows values through the copies around the one delegate, whose operands
/// come in another order than the model's inputs.
class NameReader {
public:
  explicit NameReader(StringRef file);

  SmallVector<StringRef> inputs, outputs;

private:
  AiOp readOp(Cursor &cursor) const;
  SmallVector<AiOp> readRegion(Cursor cursor) const;
  Cursor readAttribute(Cursor &cursor, uint64_t code) const;
  StringRef readString(Cursor &cursor) const;
  SmallVector<StringRef> readNames(Cursor &record) const;
  Origins follow(const AiOp &parent, Origins values, bool isGroup);

  Container container;
  bool hasDelegate = false;
};

} // namespace

AiOp NameReader::readOp(Cursor &cursor) const {
  using namespace bytecode::OpEncodingMask;
  AiOp op;
  op.name =
      container.opNames[cursor.readIndex(container.opNames.size(), "op")].name;
  uint8_t mask = cursor.readByte();
  if (mask & (kHasSuccessors | kHasUseListOrders))
    cursor.fail("an op of another form");
  cursor.readVarInt();
  if (mask & kHasAttrs)
    cursor.readVarInt();
  if (ArrayRef<Cursor> records = container.propertyRecords;
      mask & kHasProperties)
    op.record = records[cursor.readIndex(records.size(), "record")];
  op.resultCount = mask & kHasResults ? cursor.readCount() : 0;
  for (uint64_t left = op.resultCount; left > 0; --left)
    cursor.readVarInt();
  op.operands.resize(mask & kHasOperands ? cursor.readCount() : 0);
  std::ranges::generate(op.operands, [&] { return cursor.readVarInt(); });
  if (mask & kHasInlineRegions) {
    if (auto [count, isIsolated] = cursor.readFlagged();
        count != 1 || !isIsolated)
      cursor.fail("regions of another form");
    op.region = cursor.readSection().second;
  }
  return op;
}

SmallVector<AiOp> NameReader::readRegion(Cursor cursor) const {
  if (cursor.readVarInt() != 1)
    cursor.fail("several blocks");
  cursor.readVarInt();
  auto [opCount, hasArguments] = cursor.readFlagged();
  for (uint64_t left = hasArguments ? cursor.readCount() : 0; left > 0; --left)
    if (cursor.readFlagged().flag)
      cursor.readVarInt();
  if (hasArguments && cursor.readByte() != 0)
    cursor.fail("an order of uses");
  SmallVector<AiOp> ops;
  for (uint64_t left = cursor.checkCount(opCount); left > 0; --left)
    ops.push_back(readOp(cursor));
  return ops;
}

/// Reads an attribute's index, and gives its bytes after the expected code.
Cursor NameReader::readAttribute(Cursor &cursor, uint64_t code) const {
  const Container::Entry &entry = container.attributes[cursor.readIndex(
      container.attributes.size(), "attribute")];
  Cursor bytes = entry.bytes;
  if (entry.dialect != "aicode" || bytes.readVarInt() != code)
    cursor.fail("an attribute of another kind");
  return bytes;
}

StringRef NameReader::readString(Cursor &cursor) const {
  return container
      .strings[cursor.readIndex(container.strings.size(), "string")];
}

/// Each port has a list of keys with their values.
SmallVector<StringRef> NameReader::readNames(Cursor &record) const {
  constexpr uint64_t stringCode = 1, listCode = 5, pairCode = 9, maxPairs = 16;
  Cursor ports = readAttribute(record, listCode);
  SmallVector<StringRef> names(ports.readCount());
  for (StringRef &name : names) {
    Cursor pairs = readAttribute(ports, listCode);
    for (uint64_t left = std::min(pairs.readCount(), maxPairs); left > 0;
         --left) {
      Cursor pair = readAttribute(pairs, pairCode);
      if (readString(pair) != "aicode.name" || pair.readVarInt() != 1)
        continue;
      Cursor value = readAttribute(pair, stringCode);
      name = readString(value);
    }
  }
  return names;
}

Origins NameReader::follow(const AiOp &parent, Origins values, bool isGroup) {
  for (const AiOp &op : readRegion(parent.region)) {
    Origins given;
    for (uint64_t operand : op.operands)
      given.push_back(
          values[op.record.checkIndex(operand, values.size(), "value")]);
    if (op.name.starts_with("aicode.dataflow.output") ||
        op.name.starts_with("aicode.dataflow.yield"))
      return given;
    if (op.name.starts_with("aicode.dataflow.isolated_group") && !isGroup) {
      given = follow(op, given, /*isGroup=*/true);
    } else if (op.name.starts_with("aicode.execution.delegate") &&
               !std::exchange(hasDelegate, true)) {
      // Only this op makes other origins.
      for (const Origin &origin : given)
        inputs.push_back(std::get<StringRef>(origin));
      outputs.resize(op.resultCount);
      given = llvm::to_vector_of<Origin>(llvm::seq(outputs.size()));
    } else if (!op.name.starts_with("aicode.ax.copy_")) {
      op.record.fail("an op beside the delegate");
    }
    if (given.size() != op.resultCount)
      op.record.fail("other results than expected");
    values.append(given);
  }
  return {};
}

NameReader::NameReader(StringRef file) : container(Container::read(file)) {
  Cursor top = container.operations;
  top.readFlagged();
  for (AiOp &graph : readRegion(readOp(top).region)) {
    if (graph.name != "aicode.dataflow.graph_v1")
      continue;
    Origins named = llvm::to_vector_of<Origin>(readNames(graph.record));
    // The results' attributes end the record.
    Cursor last = graph.record;
    while (!graph.record.empty()) {
      last = graph.record;
      graph.record.readVarInt();
    }
    for (auto [origin, name] :
         llvm::zip(follow(graph, named, /*isGroup=*/false), readNames(last)))
      if (const auto *index = std::get_if<size_t>(&origin))
        outputs[*index] = name;
  }
}

void addPortAliases(StringRef file, FunctionOpInterface function) try {
  NameReader names(file);
  // The delegate's further results are its updated state.
  if (names.inputs.size() != function.getNumArguments() ||
      names.outputs.size() < function.getNumResults())
    return;
  Builder builder(function.getContext());
  auto getFeature = [&](StringRef alias) {
    return builder.getDictionaryAttr(
        builder.getNamedAttr("alias", builder.getStringAttr(alias)));
  };
  for (unsigned i : llvm::seq(function.getNumArguments()))
    function.setArgAttr(i, Feature::attrName, getFeature(names.inputs[i]));
  for (unsigned i : llvm::seq(function.getNumResults()))
    function.setResultAttr(i, Feature::attrName, getFeature(names.outputs[i]));
} catch (const DamageError &) { // NOLINT(bugprone-empty-catch): see the header.
}

} // namespace mps
