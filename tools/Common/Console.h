#ifndef MPS_TOOLS_COMMON_CONSOLE_H
#define MPS_TOOLS_COMMON_CONSOLE_H

#include "llvm/ADT/Twine.h"

#include <mutex>
#include <thread>

namespace mps {

/// All that a tool says on stderr.
class Console {
public:
  explicit Console(llvm::StringRef toolName);

  void note(const llvm::Twine &message) { print("note: " + message); }
  void warn(const llvm::Twine &message) { print("warning: " + message); }
  void error(const llvm::Twine &message) { print("error: " + message); }

  /// Says what the tool is doing now, or nothing if `text` is empty. It is
  /// printed only once the tool has been at work for a while.
  void setActivity(llvm::StringRef text);

private:
  void print(const llvm::Twine &line);
  void reportProgress(const std::stop_token &stop);

  std::string toolName;
  std::recursive_mutex mutex;
  std::string activity;
  /// Last, so that it stops before the rest is destroyed.
  std::jthread reporter;
};

} // namespace mps

#endif // MPS_TOOLS_COMMON_CONSOLE_H
