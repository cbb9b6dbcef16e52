// Writing a kit, whose layout docs/capture.md describes. Like the rest of this
// folder it throws, as dialect/Support/Errors.h explains.

#ifndef MPS_TOOLS_MPS_DEBUG_CAPTURE_KITWRITER_H
#define MPS_TOOLS_MPS_DEBUG_CAPTURE_KITWRITER_H

#include "dialect/Formats/Bytecode/Version.h"
#include "dialect/IR/Signature.h"
#include "runtime/Io/Tensor.h"

namespace mps::debug::capture {

inline constexpr int64_t kitFormat = 1;

/// Makes the folders on the way, too.
void writeKitFile(const std::string &path, llvm::StringRef content);

/// Whether run_package.m can give and take tensors of this type.
bool crossesToMac(ElementType type);

/// One set of inputs, and the ways to run it.
struct Job {
  std::string folder;
  Signature signature;
  /// The words of run.sh, such as "ours" and "onnx".
  std::vector<std::string> runs = {};
  /// More for run_coreml.py.
  llvm::json::Object fields = {};
};

/// The kit appears at its path only once it is complete.
class KitWriter {
public:
  /// Without a `version`, each package is for the oldest system that can
  /// express it.
  KitWriter(llvm::StringRef path, std::optional<Version> version);
  KitWriter(const KitWriter &) = delete;
  KitWriter &operator=(const KitWriter &) = delete;
  ~KitWriter();

  std::string getJobFolder(llvm::StringRef name) const;
  /// Adds the run "ours". False if the package needs the newest system.
  bool addOurPackage(Job &job, mlir::Operation *root) const;
  static void finishJob(Job job, llvm::ArrayRef<Tensor> inputs);
  void finish(llvm::json::Object manifest);

private:
  void checkReplaceable() const;

  std::string path, staged;
  std::optional<Version> version;
};

} // namespace mps::debug::capture

#endif // MPS_TOOLS_MPS_DEBUG_CAPTURE_KITWRITER_H
