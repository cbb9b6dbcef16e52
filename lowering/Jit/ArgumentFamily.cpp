#include "lowering/Jit/ArgumentFamily.h"

#include "lowering/Driver/Arguments.h"

using namespace mlir;

namespace mps {

ArgumentFamily ArgumentFamily::of(FunctionOpInterface function,
                                  const llvm::BitVector &shapeArguments,
                                  ArrayRef<Tensor *> arguments) {
  ArgumentFamily family;
  archive::Writer key;
  auto add = [&](SymbolSource source, bool mayVary) {
    int64_t value = source.read(arguments);
    bool isSymbol = mayVary && value >= 0 && value <= SizeRules::maxSymbolValue;
    key.write(isSymbol);
    if (isSymbol)
      family.symbols.push_back(source);
    else
      key.write(value);
  };

  if (arguments.size() != function.getNumArguments())
    return family;
  for (auto [index, tensor, type] :
       llvm::enumerate(arguments, function.getArgumentTypes())) {
    const TensorSpec &spec = tensor->getSpec();
    auto declared = cast<TensorType>(type);
    key.write(spec.type);
    key.write(spec.shape.size());
    bool isFolded =
        shapeArguments[index] && isa<IntegerType>(declared.getElementType());
    for (size_t axis : llvm::seq(spec.shape.size()))
      add({index, axis}, !isFolded && (!declared.hasRank() ||
                                       axis >= declared.getShape().size() ||
                                       declared.isDynamicDim(axis)));
    if (!isFolded)
      continue;
    // A longer list is no shape, and a narrower type could not hold a symbol.
    Type element = declared.getElementType();
    if (spec.getElementCount() > maxTensorRank ||
        !(element.isSignedInteger(32) || element.isSignedInteger(64))) {
      key.write(llvm::toStringRef(getBytes(*tensor)).str());
      continue;
    }
    for (size_t position : llvm::seq(spec.getElementCount()))
      add({index, position, /*isElement=*/true}, /*mayVary=*/true);
  }
  family.key = std::move(key.bytes);
  return family;
}

} // namespace mps
