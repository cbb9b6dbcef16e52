#ifndef MPS_TEST_UNIT_DIALECT_LOADEDGRAPH_H
#define MPS_TEST_UNIT_DIALECT_LOADEDGRAPH_H

#include "dialect/Formats/Bytecode/Writer.h"
#include "dialect/Model/GraphReader.h"

namespace mps::test {

/// The outcome of reading a graph from memory.
struct LoadedGraph {
  explicit LoadedGraph(llvm::StringRef content);

  /// The graph as text, without locations.
  std::string print() const;
  std::string write(const BytecodeOptions &options = {}) const;

  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::Operation *> root;
  ModelSummary summary;
  /// Empty if it was read.
  std::string error;
  bool isUnsupported = false;
};

/// A graph with a weight, both enum attributes, names and property records.
extern const llvm::StringLiteral sampleText;

} // namespace mps::test

#endif // MPS_TEST_UNIT_DIALECT_LOADEDGRAPH_H
