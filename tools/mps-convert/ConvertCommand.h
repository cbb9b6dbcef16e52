// The work of mps-convert.

#ifndef MPS_TOOLS_MPS_CONVERT_CONVERTCOMMAND_H
#define MPS_TOOLS_MPS_CONVERT_CONVERTCOMMAND_H

#include "tools/Common/ExportOptions.h"
#include "tools/Common/InputShapes.h"
#include "tools/Common/Loading.h"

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

#endif // MPS_TOOLS_MPS_CONVERT_CONVERTCOMMAND_H
