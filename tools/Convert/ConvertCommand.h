// The work of mps-convert.

#ifndef MPS_TOOLS_CONVERT_CONVERTCOMMAND_H
#define MPS_TOOLS_CONVERT_CONVERTCOMMAND_H

#include "tools/Convert/ExportOptions.h"
#include "tools/Convert/InputShapes.h"
#include "tools/Support/Loading.h"

namespace mps {

class ConvertCommand {
public:
  /// Adds its options to `tool`.
  explicit ConvertCommand(Tool &tool);

  llvm::Expected<Status> run(llvm::ArrayRef<std::string> positional);

private:
  llvm::Error bindShapes(Model &model) const;

  Tool &tool;
  LoadOptions loading;
  ExportOptions output;
  InputShapes shapes;
};

} // namespace mps

#endif // MPS_TOOLS_CONVERT_CONVERTCOMMAND_H
