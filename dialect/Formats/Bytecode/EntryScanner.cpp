#include "dialect/Formats/Bytecode/EntryScanner.h"

#include "dialect/Support/Nesting.h"
#include "dialect/Support/TextCheck.h"

using namespace mlir;

namespace mps {

/// A few shared entries can describe a tree that would take years to print.
static constexpr uint64_t maxNodeCount = uint64_t{1} << 24;

EntryScanner::EntryScanner(const Container &container, MLIRContext *context,
                           Survey &survey)
    : container(container), context(context), survey(survey),
      attributes(container.attributes.size()), types(container.types.size()) {}

template <typename T>
T EntryScanner::resolve(Decoded<T> &decoded, const Container::Entry &entry,
                        T (EntryScanner::*decode)(Container::Entry)) {
  if (pending.size() + decoded.extent.depth >= maxNesting)
    entry.bytes.fail("attributes or types nest deeper than the limit of " +
                     Twine(maxNesting));
  if (!decoded.value) {
    if (std::exchange(decoded.isStarted, true))
      entry.bytes.fail("an attribute or type contains itself");
    pending.push_back(&decoded.extent);
    decoded.value = (this->*decode)(entry);
    pending.pop_back();
  }
  if (!pending.empty()) {
    Extent &parent = *pending.back();
    parent.depth = std::max(parent.depth, decoded.extent.depth + 1);
    parent.nodeCount += decoded.extent.nodeCount;
    if (parent.nodeCount > maxNodeCount)
      entry.bytes.fail("an attribute or type has more than " +
                       Twine(maxNodeCount) + " parts");
  }
  return decoded.value;
}

Attribute EntryScanner::getAttribute(uint64_t index, const Cursor &user) {
  user.checkIndex(index, attributes.size(), "attribute");
  return resolve(attributes[index], container.attributes[index],
                 &EntryScanner::decodeAttribute);
}

Type EntryScanner::getType(uint64_t index, const Cursor &user) {
  user.checkIndex(index, types.size(), "type");
  return resolve(types[index], container.types[index],
                 &EntryScanner::decodeType);
}

void EntryScanner::scanAll() {
  for (auto [index, entry] : llvm::enumerate(container.types))
    survey.noteType(getType(index, entry.bytes));
  for (auto [index, entry] : llvm::enumerate(container.attributes))
    getAttribute(index, entry.bytes);
}

StringRef EntryScanner::readText(Cursor &cursor) {
  StringRef text = cursor.readTerminated();
  if (llvm::Error error = checkMlirText(text))
    cursor.fail(llvm::toString(std::move(error)));
  return text;
}

} // namespace mps
