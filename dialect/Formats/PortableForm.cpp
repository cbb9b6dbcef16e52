#include "dialect/Formats/PortableForm.h"

#include "dialect/Formats/WeightBinding.h"
#include "dialect/IR/Dialect.h"
#include "dialect/Support/Rewriting.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace mps {

/// Well above the 200 or so up to which Apple's files keep constants inline.
static constexpr int64_t maxInlineElements = 1024;

/// `bytes` must live as long as the context.
static void holdAsWeight(Operation *op, Type type, ArrayRef<char> bytes) {
  auto *dialect = op->getContext()->getLoadedDialect<MPSDialect>();
  Weight &weight = dialect->getWeights().add(
      "resource",
      UnmanagedAsmResourceBlob::allocateWithAlign(bytes, /*align=*/1));
  op->setAttr("value", BufferTensorAttr::get(op->getContext(), type,
                                             WeightHandle(&weight, dialect)));
}

static void makePortable(Operation *op) {
  if (auto resource =
          dyn_cast_or_null<DenseResourceElementsAttr>(getHeldValue(op)))
    holdAsWeight(op, resource.getType(), resource.getData());
  // mps.func must have a body.
  auto function = dyn_cast<FunctionOpInterface>(op);
  if (op->getName().getDialectNamespace() == "mps" ||
      (function && function.isExternal()))
    return;
  NamedAttrList attributes = getAllAttributes(op);
  attributes.erase("no_inline");
  renameOp(op, ("mps." + op->getName().stripDialect()).str())
      ->setAttrs(attributes);
}

OwningOpRef<Operation *> makePortableCopy(Operation *root) {
  Block holder;
  holder.push_back(root->clone());
  holder.walk(makePortable);
  Operation *copy = &holder.front();
  copy->remove();
  return copy;
}

void outlineLargeConstants(Operation *root) {
  root->walk([](Operation *op) {
    auto dense = dyn_cast_or_null<DenseFPElementsAttr>(getHeldValue(op));
    if (dense && !dense.isSplat() && dense.size() > maxInlineElements)
      holdAsWeight(op, dense.getType(), dense.getRawData());
  });
}

} // namespace mps
