#include "tools/mps-debug/Variant.h"

#include "dialect/IR/ControlFlowOps.h"
#include "dialect/IR/StructureOps.h"

using namespace mlir;

namespace mps::debug {

Variant::Variant(FunctionOpInterface original)
    : originalArgumentCount(original.getNumArguments()) {
  Operation *top = original;
  while (top->getParentOp())
    top = top->getParentOp();
  root = top->clone(copies);
  function = cast<FunctionOpInterface>(copies.lookup(original.getOperation()));
  Signature signature = getSignature(original);
  for (const Port &port : signature.arguments)
    argumentNames.push_back(port.name);
  for (const Port &port : signature.results)
    resultNames.push_back(port.name);
}

void Variant::dropResults() {
  function.front().getTerminator()->setOperands({});
  resultNames.clear();
  addedResults.clear();
}

void Variant::addResult(StringRef name, Value value) {
  resultNames.push_back(name.str());
  addedResults.push_back(copies.lookup(value));
}

void Variant::expose(StringRef name, Value value) {
  if (!llvm::is_contained(ArrayRef(resultNames).drop_back(addedResults.size()),
                          name))
    addResult(name, value);
}

void Variant::cut(StringRef name, Value value) {
  argumentNames.push_back(name.str());
  copies.lookup(value).replaceAllUsesWith(
      function.front().addArgument(value.getType(), value.getLoc()));
}

void Variant::keepOnly(ArrayRef<Operation *> kept) {
  DenseSet<Operation *> stays(
      llvm::from_range,
      llvm::map_range(kept, [&](Operation *op) { return copies.lookup(op); }));
  Block &body = function.front();
  stays.insert(body.getTerminator());
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(body)))
    if (!stays.contains(&op) && op.use_empty())
      op.erase();
  body.eraseArguments(0, originalArgumentCount);
  argumentNames.erase(argumentNames.begin(),
                      argumentNames.begin() + originalArgumentCount);
  // These describe the old arguments.
  function->setDiscardableAttrs(DictionaryAttr::get(function.getContext()));
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();

  if (function.walk([](CallOp) { return WalkResult::interrupt(); })
          .wasInterrupted())
    return;
  root.get()->walk([&](FunctionOpInterface other) {
    if (other != function)
      other.erase();
  });
}

/// Keeps what `old` says of each port besides its name.
static ArrayAttr getPortAttrs(Builder &builder, ArrayAttr old, StringRef key,
                              ArrayRef<std::string> names) {
  SmallVector<Attribute> ports;
  for (auto [index, name] : llvm::enumerate(names)) {
    NamedAttrList attributes(
        old && index < old.size() ? cast<DictionaryAttr>(old[index]) : nullptr);
    attributes.set((key + Twine(index)).str(), builder.getStringAttr(name));
    ports.push_back(attributes.getDictionary(builder.getContext()));
  }
  return builder.getArrayAttr(ports);
}

FunctionOpInterface Variant::finish() {
  Builder builder(function.getContext());
  Operation *terminator = function.front().getTerminator();
  terminator->insertOperands(terminator->getNumOperands(), addedResults);
  addedResults.clear();
  function.setFunctionTypeAttr(TypeAttr::get(builder.getFunctionType(
      function.front().getArgumentTypes(), terminator->getOperandTypes())));
  function.setArgAttrsAttr(getPortAttrs(builder, function.getArgAttrsAttr(),
                                        "mps.arg", argumentNames));
  function.setResAttrsAttr(getPortAttrs(builder, function.getResAttrsAttr(),
                                        "mps.output", resultNames));
  return function;
}

} // namespace mps::debug
