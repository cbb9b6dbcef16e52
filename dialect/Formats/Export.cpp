#include "dialect/Formats/Export.h"

#include "dialect/Formats/Bytecode/Writer.h"
#include "dialect/Formats/Migration.h"
#include "dialect/Formats/Package/PackageWriter.h"
#include "dialect/Formats/PortableForm.h"
#include "dialect/Formats/Survey/Survey.h"
#include "dialect/Formats/Versioning.h"
#include "dialect/Formats/WeightBinding.h"
#include "dialect/IR/Dialect.h"
#include "dialect/IR/Feature.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/OutputFile.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace mps {

llvm::Expected<ModelFormat> chooseModelFormat(StringRef path) {
  if (path.rtrim('/').ends_with_insensitive(".mpsgraphpackage"))
    return ModelFormat::Package;
  if (path.ends_with_insensitive(".mlirbc"))
    return ModelFormat::Bytecode;
  if (path.ends_with_insensitive(".mlir"))
    return ModelFormat::Text;
  return makeInputError(
      path + ": the name must end in .mlir, .mlirbc or .mpsgraphpackage");
}

static std::vector<PackagedWeight> collectWeights(Operation *root) {
  std::vector<PackagedWeight> weights;
  DenseSet<StringRef> keys;
  root->walk([&](Operation *op) {
    auto value = dyn_cast_or_null<BufferTensorAttr>(getHeldValue(op));
    const Weight *weight = value ? value.getHandle().getResource() : nullptr;
    if (!weight || !weight->blob || !keys.insert(weight->key).second)
      return;
    Type element = cast<ShapedType>(value.getType()).clone(ArrayRef<int64_t>());
    weights.push_back({weight->key, weight->blob->getData(),
                       getStorageBytes(element).value_or(1)});
  });
  return weights;
}

/// They came from a file beside Apple's graph, which is written back as it was.
static void dropAliases(FunctionOpInterface function) {
  auto isAlias = [](Attribute attribute) {
    auto fields = dyn_cast_or_null<DictionaryAttr>(attribute);
    return fields && fields.size() == 1 && fields.contains("alias");
  };
  auto name = StringAttr::get(function.getContext(), Feature::attrName);
  for (unsigned i : llvm::seq(function.getNumArguments()))
    if (isAlias(function.getArgAttr(i, name)))
      function.removeArgAttr(i, name);
  for (unsigned i : llvm::seq(function.getNumResults()))
    if (isAlias(function.getResultAttr(i, name)))
      function.removeResultAttr(i, name);
}

/// Apple has no such type.
static llvm::Error refuseF64(Operation *root) {
  auto hasF64 = [](TypeRange types) {
    return llvm::any_of(
        types, [](Type type) { return getElementTypeOrSelf(type).isF64(); });
  };
  Operation *first = nullptr;
  root->walk([&](Operation *op) {
    // The op that reads a constant says more than the constant does.
    if ((!first || first->getNumOperands() == 0) &&
        (hasF64(op->getOperandTypes()) || hasF64(op->getResultTypes())))
      first = op;
  });
  root->walk([&](FunctionOpInterface function) {
    if (!first && hasF64(function.getArgumentTypes()))
      first = function;
  });
  if (!first)
    return llvm::Error::success();
  std::string place = describeLocation(first->getLoc());
  return makeUnsupportedError(
      "a package cannot hold f64, which Apple's runtime lacks, and '" +
      first->getName().getStringRef() + "'" +
      (place.empty() ? "" : " (" + place + ")") + " uses it");
}

static llvm::Error exportPackage(Operation *root, StringRef path,
                                 Version version) {
  if (llvm::Error error = refuseF64(root))
    return error;
  outlineLargeConstants(root);
  std::string graph;
  llvm::raw_string_ostream os(graph);
  if (llvm::Error error =
          writeBytecode(root, os, {.version = version, .holdsWeights = false}))
    return error;
  // The package versions that were seen with the newest and oldest dialects.
  StringRef packageVersion = version == newestVersion ? "7.0.56" : "6.0.10";
  return writePackage(path, packageVersion, graph, collectWeights(root));
}

llvm::Error exportModel(Operation *root, StringRef path, ModelFormat format,
                        Version version) {
  root->walk(dropAliases);
  OwningOpRef<Operation *> portable = makePortableCopy(root);
  if (llvm::Error error = downgradeGraph(*portable, version))
    return error;
  if (format == ModelFormat::Package)
    return exportPackage(*portable, path, version);
  return writeAtomically(path, [&](raw_ostream &os) -> llvm::Error {
    if (format == ModelFormat::Bytecode)
      return writeBytecode(*portable, os, {.version = version});
    stateRevision(*portable);
    portable.get()->print(os,
                          OpPrintingFlags().enableDebugInfo().assumeVerified());
    return llvm::Error::success();
  });
}

} // namespace mps
