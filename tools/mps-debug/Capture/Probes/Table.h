// The rows of Ops.txt and Questions.txt, which docs/capture.md explains.

#ifndef MPS_TOOLS_MPS_DEBUG_CAPTURE_PROBES_TABLE_H
#define MPS_TOOLS_MPS_DEBUG_CAPTURE_PROBES_TABLE_H

#include "runtime/Io/Tensor.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace mps::debug::capture {

using Words = llvm::SmallVector<llvm::StringRef>;

struct Row {
  std::string name;
  /// Empty unless it is a probe of that question.
  llvm::StringRef question;
  /// The first is the one under test, and the others come with it.
  Words ops;
  /// The graph to use, if the row does not spell one.
  llvm::StringRef function;
  Words operands;
  llvm::StringRef attributes;
  Words resultTypes;
  /// The twins: each an op and its arguments, or empty.
  Words onnx, coreML;
  /// Core ML itself is asked, and the mps op only lends its types.
  bool asksCoreML = false;
};

/// With a row for each example of an op that the tables leave out.
std::vector<Row> readRows();

/// The row's graph as text, whose function is `main`.
std::string spellGraph(const Row &row);

/// The words of the operands that are inputs of the graph.
Words getInputWords(const Row &row);

/// A literal, a number, a list of integers, or a type to fill from `seed`.
Tensor makeTensor(llvm::StringRef word, uint64_t seed = 0,
                  ElementType integer = ElementType::SI32);

} // namespace mps::debug::capture

#endif // MPS_TOOLS_MPS_DEBUG_CAPTURE_PROBES_TABLE_H
