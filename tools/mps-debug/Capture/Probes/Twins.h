// A probe as a model of ONNX or Core ML, for Apple's converter.

#ifndef MPS_TOOLS_MPS_DEBUG_CAPTURE_PROBES_TWINS_H
#define MPS_TOOLS_MPS_DEBUG_CAPTURE_PROBES_TWINS_H

#include "dialect/IR/Signature.h"
#include "tools/mps-debug/Capture/Probes/Table.h"

namespace mps::debug::capture {

/// One op of the other format, with the ports of the probe.
struct Twin {
  struct Argument {
    /// Empty for an operand of ONNX, which goes by its place.
    llvm::StringRef parameter;
    /// It is one of these three, or else left out.
    std::string input;
    std::optional<Tensor> constant;
    llvm::StringRef text;
  };

  /// `integer` is the type that the format has for axes and shapes.
  Twin(const Words &words, mlir::FunctionOpInterface probe,
       ElementType integer);

  Signature signature;
  llvm::StringRef op;
  std::vector<Argument> arguments;
  /// The results that the op has beyond those of the probe.
  std::vector<TensorSpec> unusedResults;
};

/// The type of a port, in which a dynamic extent is negative.
TensorSpec getSpec(const Port &port);

void writeOnnxTwin(const Words &words, mlir::FunctionOpInterface probe,
                   const std::string &path);
void writeCoreMLTwin(const Words &words, mlir::FunctionOpInterface probe,
                     const std::string &folder);

} // namespace mps::debug::capture

#endif // MPS_TOOLS_MPS_DEBUG_CAPTURE_PROBES_TWINS_H
