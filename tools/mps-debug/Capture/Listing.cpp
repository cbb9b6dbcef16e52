#include "tools/mps-debug/Capture/Listing.h"

#include "dialect/Formats/Bytecode/BuiltinCodes.h"
#include "dialect/Formats/Bytecode/Producer.h"
#include "dialect/Formats/Bytecode/ScanOperations.h"
#include "dialect/Formats/Package/Package.h"
#include "dialect/Formats/Registration.h"
#include "dialect/IR/Signature.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Spelling.h"
#include "mlir/Bytecode/Encoding.h"
#include "tools/mps-debug/SourceNames.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace mps::debug::capture {

using namespace builtin_attribute;

static constexpr int64_t maxShownElements = 16;

namespace {

class Lister {
public:
  Lister(const Container &container, EntryScanner &entries)
      : container(container), entries(entries) {}

  std::string describe(const ScannedOp &op);

private:
  std::string describeAttribute(uint64_t index);
  std::string describeSlot(uint64_t value);

  const Container &container;
  EntryScanner &entries;
};

} // namespace

/// Empty for what no slot holds. The scan has checked each entry, but builds
/// only some kinds.
std::string Lister::describeAttribute(uint64_t index) {
  if (index >= container.attributes.size())
    return "";
  auto [dialect, isEncoded, cursor] = container.attributes[index];
  if (!isEncoded)
    return cursor.readTerminated().str();
  Attribute built = entries.getAttribute(index, cursor);
  uint64_t code = cursor.readVarInt();
  if (dialect != "builtin") {
    StringRef bytes = cursor.readBytes(cursor.size());
    // An enum is one varint, which is odd if it takes one byte.
    bool isEnum = bytes.size() == 1 && (bytes[0] & 1) != 0;
    return llvm::formatv("#{0}<code {1}: {2}>", dialect, code,
                         isEnum ? std::to_string(Cursor(bytes).readVarInt())
                                : "0x" + llvm::toHex(bytes));
  }
  if (code == FloatCode) {
    auto type = dyn_cast<FloatType>(entries.readType(cursor));
    if (!type)
      return "a float";
    unsigned width = type.getWidth();
    APInt bits(width,
               width <= 8 ? cursor.readByte() : cursor.readSignedVarInt());
    built = FloatAttr::get(type, APFloat(type.getFloatSemantics(), bits));
  } else if (code == DenseElementsCode) {
    Type type = entries.readType(cursor);
    StringRef data = cursor.readBytes(cursor.readVarInt());
    if (!getStorageBytes(type) ||
        cast<ShapedType>(type).getNumElements() > maxShownElements)
      return llvm::formatv("dense<...> : {0}", type);
    built = DenseElementsAttr::getFromRawBuffer(
        cast<ShapedType>(type), ArrayRef(data.data(), data.size()));
  } else if (code == FlatSymbolCode) {
    return llvm::formatv("@{0}", entries.readAttribute(cursor));
  } else if (code != UnitCode && isa<UnitAttr>(built)) {
    return "";
  }
  return llvm::formatv("{0}", built);
}

/// The bytes do not tell a required slot from an optional one.
std::string Lister::describeSlot(uint64_t value) {
  std::string required = describeAttribute(value);
  std::string optional = value % 2 == 1 ? describeAttribute(value / 2) : "";
  if (value == 0)
    optional = "absent";
  if (required.empty() && optional.empty())
    return "the number " + std::to_string(value);
  if (optional.empty())
    return required;
  return optional + " if optional" +
         (required.empty() ? "" : ", else " + required);
}

std::string Lister::describe(const ScannedOp &op) {
  auto name = [](size_t value) { return "%" + std::to_string(value); };
  std::string text;
  llvm::raw_string_ostream os(text);
  for (size_t i = 0; i < op.resultTypes.size(); ++i)
    os << name(op.firstResult + i)
       << (i + 1 < op.resultTypes.size() ? ", " : " = ");
  os << op.name << "(" << llvm::join(llvm::map_range(op.operands, name), ", ")
     << ")";
  if (!op.attributes.empty())
    os << " " << op.attributes;
  if (!op.resultTypes.empty())
    llvm::interleaveComma(op.resultTypes, os << " -> ");
  Cursor record = op.record;
  if (op.name == "mps.constant" && !record.empty())
    os << ", " << describeAttribute(record.readVarInt());
  for (unsigned slot = 0; !record.empty(); ++slot)
    os << "\n  slot " << slot << ": " << describeSlot(record.readVarInt());
  return text;
}

llvm::Expected<Listing> listPackage(StringRef folder) try {
  if (folder.empty())
    return makeInputError("there is no package");
  llvm::Expected<Package> package = findPackage(folder);
  if (!package)
    return package.takeError();
  auto file = readFile(package->graphPath);
  if (!file)
    return file.takeError();
  Container container = Container::read((*file)->getBuffer());
  if (container.formatVersion > bytecode::kVersion)
    return makeInputError("its bytecode is of a newer MLIR");

  DialectRegistry registry;
  registerMPSDialect(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.loadAllAvailableDialects();
  ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
  Survey survey(&context);
  EntryScanner entries(container, &context, survey);
  entries.scanAll();

  Listing listing{container.dialectVersion.value_or(Version()).str(),
                  isAppleWritten(container.producer, container.dialectVersion)};
  auto addLines = [&](StringRef text) {
    for (StringRef line : llvm::split(text, '\n'))
      listing.lines.push_back(toValidUTF8(makePrintable(line)));
  };
  scanOperations(
      container, entries, &context, survey, [&](const ScannedOp &op) {
        std::string name = toValidUTF8(makePrintable(op.name));
        listing.ops.insert(name);
        if (!RegisteredOperationName::lookup(op.name, &context))
          listing.unknownOps.insert(name);
        if (op.name.ends_with(".func") && !survey.getFunctions().empty())
          addLines(llvm::formatv("{0} {1}", op.name,
                                 survey.getFunctions().back().type)
                       .str());
        else if (!op.name.ends_with(".module"))
          addLines(Lister(container, entries).describe(op));
      });
  for (const auto &[name, type, attributes] :
       survey.getFunctions().take_front()) {
    Signature signature = getDeclaredSignature(name, type, attributes);
    for (const Port &port : signature.arguments)
      listing.argumentNames.push_back(port.name);
    for (const Port &port : signature.results)
      listing.resultNames.push_back(port.name);
  }
  return listing;
} catch (const DamageError &error) {
  return makeInputError(Twine("damaged bytecode: ") + error.what());
}

void dropIfReordered(Run &run, const Listing &listing,
                     const Signature &signature) {
  auto isMoved = [](ArrayRef<std::string> theirs, ArrayRef<Port> ours) {
    return llvm::any_of(llvm::zip(theirs, ours), [&](auto pair) {
      auto [name, port] = pair;
      return name != port.name &&
             std::ranges::find(ours, name, &Port::name) != ours.end();
    });
  };
  if (run.state == Run::State::Captured &&
      (isMoved(listing.argumentNames, signature.arguments) ||
       isMoved(listing.resultNames, signature.results))) {
    run.state = Run::State::Missing;
    run.problem = "Apple's converter changed the order of the ports";
  }
}

} // namespace mps::debug::capture
