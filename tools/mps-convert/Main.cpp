#include "tools/mps-convert/ConvertCommand.h"

static constexpr llvm::StringLiteral usage =
    R"(Usage: mps-convert MODEL -o OUT [OPTIONS]

Writes a model, with its weights, in the format that OUT's extension names.
MODEL is anything that mps-run takes.

Exit status: 0 fine, 2 bad usage or a bad file, 3 valid but unsupported, or
too new for --min-os.
)";

int main(int argc, char **argv) {
  mps::Tool tool("mps-convert", usage);
  mps::ConvertCommand command(tool);
  return tool.run(argc, argv, [&](llvm::ArrayRef<std::string> positional) {
    return command.run(positional);
  });
}
