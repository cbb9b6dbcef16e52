#include "tools/mps-run/RunCommand.h"

static constexpr llvm::StringLiteral usage = R"(Usage: mps-run MODEL [OPTIONS]

Compiles an MPS model for this CPU and runs it. MODEL is a .mlirbc, .mlir,
.mpsgraph, .mpsgraphpackage, .mtlpackage, .aimodelc, .onnx, .mlpackage,
.mlmodel or .mlmodelc. If no
inputs are given, seeded ones are generated.

Exit status: 0 fine, 1 numbers differ, 2 bad usage or a bad file, 3 valid but
unsupported.
)";

int main(int argc, char **argv) {
  mps::Tool tool("mps-run", usage);
  mps::RunCommand command(tool, {.jit = mps::createJitEngine,
                                 .reference = mps::createReferenceEngine});
  return tool.run(argc, argv, [&](llvm::ArrayRef<std::string> positional) {
    return command.run(positional);
  });
}
