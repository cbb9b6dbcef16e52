#include "tools/mps-opt/MigrationPass.h"

#include "dialect/Formats/Migration.h"
#include "dialect/IR/StructureOps.h"

using namespace mlir;

namespace mps {
namespace {

struct Migration final : PassWrapper<Migration, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Migration)

  explicit Migration(std::optional<uint64_t> assumed) : assumed(assumed) {}

  void runOnOperation() override {
    // The driver puts an mps.module inside a module of its own.
    Operation *root = getOperation();
    if (auto inner = root->getRegion(0).getOps<GraphModuleOp>();
        llvm::hasSingleElement(inner))
      root = *inner.begin();
    llvm::Expected<std::optional<uint64_t>> stated = takeStatedRevision(root);
    if (!stated) {
      emitError(root->getLoc(), llvm::toString(stated.takeError()));
      signalPassFailure();
    } else if (std::optional<uint64_t> revision = *stated ? *stated : assumed) {
      migrateGraph(root, *revision);
      stateRevision(root);
    }
  }

  std::optional<uint64_t> assumed;
};

} // namespace

std::unique_ptr<Pass> createMigrationPass(std::optional<uint64_t> assumed) {
  return std::make_unique<Migration>(assumed);
}

} // namespace mps
