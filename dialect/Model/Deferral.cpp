#include "dialect/Model/Deferral.h"

#include "dialect/Import/Module.h"
#include "dialect/Model/GraphReader.h"
#include "dialect/Support/Errors.h"

using namespace mlir;

namespace mps {

llvm::Error checkConverted(FunctionOpInterface function, StringRef remedy) {
  if (!function || !isDeferred(function))
    return llvm::Error::success();
  return makeUnsupportedError(
      "this model can be converted only for known input shapes; " + remedy +
      " (" + function->getAttrOfType<StringAttr>(deferralAttrName).getValue() +
      ")");
}

llvm::Expected<BoundFunction> convertForShapes(FunctionOpInterface function,
                                               ArrayRef<Shape> shapes) {
  BoundFunction bound;
  if (llvm::Error error =
          importer::rebuildModule(function, shapes).moveInto(bound.root))
    return error;
  ModelSummary ignored;
  if (llvm::Error error = acceptImportedGraph(*bound.root, ignored))
    return error;
  bound.function = cast<FunctionOpInterface>(
      SymbolTable::lookupSymbolIn(*bound.root, function.getName()));
  return bound;
}

} // namespace mps
