#include "tools/mps-compile/CompileCommand.h"

static constexpr llvm::StringLiteral usage =
    R"(Usage: mps-compile MODEL -o OUT [OPTIONS]

Compiles an MPS model to an object (OUT.o) or a shared library (OUT.so), each
with a C header, or to a program. The result holds its runtime, and needs only
oneDNN, OpenMP and the file OUT.weights. MODEL is any that mps-run takes.
Linking uses the system's C++ compiler.

Exit status: 0 fine, 2 bad usage or a bad file, 3 valid but unsupported.
)";

int main(int argc, char **argv) {
  mps::Tool tool("mps-compile", usage);
  mps::CompileCommand command(tool);
  return tool.run(argc, argv, [&](llvm::ArrayRef<std::string> positional) {
    return command.run(positional);
  });
}
