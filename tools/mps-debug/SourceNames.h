// The names that the user's own model gives to ops and modules.

#ifndef MPS_TOOLS_MPS_DEBUG_SOURCENAMES_H
#define MPS_TOOLS_MPS_DEBUG_SOURCENAMES_H

#include "mlir/IR/Operation.h"

namespace mps::debug {

/// Where a value comes from, in our words and in the source model's.
struct Place {
  /// The source's name and kind, or else ours: "op_64 (pow)".
  std::string getLabel() const;
  /// " in MODULE", " near MODULE" or nothing.
  std::string getSurroundings() const;

  std::string value, op;
  /// Of the node that gives the value, or whose region does.
  size_t index = 0;
  std::string location, name, sourceOp, module;
  bool isModuleGuessed = false;
};

struct SourceModule {
  std::string path;
  bool isGuessed = false;
};

/// What is left of a name without what converters add to it or change, so that
/// "var_64_cast_fp16", "op_64" and "64" come out the same.
std::string getNameKey(llvm::StringRef name);

/// For each op under `root` that has one. It is the path in the op's name or in
/// its weight's, or else, as a guess, in that of the next weight that is used.
llvm::DenseMap<mlir::Operation *, SourceModule>
findModules(mlir::Operation *root);

/// The module's path up to its first number, such as "encoder.layer.3".
std::string getModuleGroup(llvm::StringRef module);

/// With a space for each control character, so that it stays one line.
std::string makePrintable(llvm::StringRef name);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_SOURCENAMES_H
