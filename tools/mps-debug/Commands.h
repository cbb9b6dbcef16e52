// The commands of mps-debug.

#ifndef MPS_TOOLS_MPS_DEBUG_COMMANDS_H
#define MPS_TOOLS_MPS_DEBUG_COMMANDS_H

#include "tools/Common/Tool.h"

namespace mps::debug {

/// Making one adds its options to the tool.
class Command {
public:
  virtual ~Command() = default;
  virtual llvm::Expected<Status>
  run(llvm::ArrayRef<std::string> positional) = 0;
};

std::unique_ptr<Command> createAudit(Tool &tool);
std::unique_ptr<Command> createBlame(Tool &tool);
std::unique_ptr<Command> createCapture(Tool &tool);
std::unique_ptr<Command> createCompare(Tool &tool);
std::unique_ptr<Command> createDiff(Tool &tool);
std::unique_ptr<Command> createExpose(Tool &tool);
std::unique_ptr<Command> createExtract(Tool &tool);
std::unique_ptr<Command> createTrace(Tool &tool);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_COMMANDS_H
