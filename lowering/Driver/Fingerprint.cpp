#include "lowering/Driver/Fingerprint.h"

#include "dialect/IR/ConstantData.h"
#include "runtime/Core/Archive.h"
#include "llvm/Support/BLAKE3.h"

using namespace mlir;

namespace mps {

/// The compiler reads shapes and scales from weights this small. With them in
/// the fingerprint, models that differ there do not evict each other.
static constexpr int64_t maxCoveredWeightBytes = 256;

std::string getFingerprint(StringRef bytes) {
  return llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(bytes)),
                     /*LowerCase=*/true);
}

const std::string &Fingerprinter::get(Type type) {
  std::string &fingerprint = known[type.getAsOpaquePointer()];
  if (fingerprint.empty())
    fingerprint = getFingerprint(llvm::formatv("{0}", type).str());
  return fingerprint;
}

const std::string &Fingerprinter::get(Attribute attribute) {
  if (auto found = known.find(attribute.getAsOpaquePointer());
      found != known.end())
    return found->second;
  std::string text;
  if (auto dictionary = dyn_cast<DictionaryAttr>(attribute)) {
    for (NamedAttribute entry : dictionary)
      text += serialize(entry.getName().str(), get(entry.getValue()));
  } else if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute)) {
    text = get(dense.getType()) + (dense.isSplat() ? "splat" : "dense") +
           getFingerprint(llvm::toStringRef(dense.getRawData()));
  } else {
    text = llvm::formatv("{0}", attribute);
    auto typed = dyn_cast<TypedAttr>(attribute);
    if (auto byteCount = typed ? getExternalByteCount(typed) : std::nullopt) {
      text += serialize(*byteCount);
      if (*byteCount <= maxCoveredWeightBytes)
        text += llvm::toStringRef(getExternalData(typed)->bytes);
    }
  }
  return known[attribute.getAsOpaquePointer()] = getFingerprint(text);
}

void Fingerprinter::append(Operation &op, Numbering &numbers,
                           std::string &text) {
  text += serialize(op.getName().getStringRef().str(), op.getNumOperands(),
                    op.getNumResults(), op.getNumRegions());
  text += get(op.getAttrDictionary());
  for (Value operand : op.getOperands())
    text += serialize(numbers.lookup(operand.getAsOpaquePointer()));
  for (Region &region : op.getRegions())
    append(region, numbers, text);
  for (Value result : op.getResults()) {
    numbers.try_emplace(result.getAsOpaquePointer(), numbers.size());
    text += get(result.getType());
  }
}

void Fingerprinter::append(Region &region, Numbering &numbers,
                           std::string &text) {
  text += serialize(region.getBlocks().size());
  for (Block &block : region) {
    text += serialize(block.getNumArguments(), block.getOperations().size());
    for (Value argument : block.getArguments()) {
      numbers.try_emplace(argument.getAsOpaquePointer(), numbers.size());
      text += get(argument.getType());
    }
    for (Operation &op : block)
      append(op, numbers, text);
  }
}

std::string Fingerprinter::get(FunctionOpInterface function) {
  NamedAttrList attributes(function->getAttrDictionary());
  attributes.erase(SymbolTable::getSymbolAttrName());
  std::string text = get(attributes.getDictionary(function.getContext()));
  Numbering numbers;
  append(function.getFunctionBody(), numbers, text);
  return getFingerprint(text);
}

} // namespace mps
