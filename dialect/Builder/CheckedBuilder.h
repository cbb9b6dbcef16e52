// Builds from operands that nothing has checked, and whose extents may not be
// known yet.

#ifndef MPS_DIALECT_BUILDER_CHECKEDBUILDER_H
#define MPS_DIALECT_BUILDER_CHECKEDBUILDER_H

#include "dialect/Builder/Failure.h"
#include "dialect/Builder/FoldIntegers.h"
#include "dialect/Builder/GraphBuilder.h"

namespace mps {

/// Verifies each op, and throws if it is invalid. Results are as exactly typed
/// as is possible by now, and short lists are folded.
class CheckedBuilder : public GraphBuilder {
public:
  using GraphBuilder::GraphBuilder;

  Terms emit(llvm::StringRef mnemonic, llvm::ArrayRef<Term> operands,
             Attributes attributes,
             mlir::TypeRange resultElementTypes) override;

  IntegerFolder folder;
};

} // namespace mps

#endif // MPS_DIALECT_BUILDER_CHECKEDBUILDER_H
