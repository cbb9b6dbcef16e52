// How every tool starts and ends.

#ifndef MPS_TOOLS_COMMON_TOOL_H
#define MPS_TOOLS_COMMON_TOOL_H

#include "tools/Common/Console.h"
#include "tools/Common/Options.h"
#include "llvm/Support/JSON.h"

namespace mps {

/// The values are the exit statuses.
enum class Status : uint8_t { Ok, Mismatch, Error, Unsupported };

/// Parses the command line, runs the tool's work, and turns whatever comes of
/// it into a message, an exit status and, with --json, one object on stdout.
class Tool {
public:
  using Work = llvm::function_ref<llvm::Expected<Status>(
      llvm::ArrayRef<std::string> positional)>;

  /// `usage` opens the help, above the list of options.
  Tool(llvm::StringRef name, llvm::StringRef usage)
      : name(name), usage(usage), console(name) {}

  llvm::StringRef getName() const { return name; }
  OptionParser &getOptions() { return options; }
  Console &getConsole() { return console; }
  /// The fields that --json prints beside `status` and `error`.
  llvm::json::Object &getReport() { return report; }
  /// Stdout, or nowhere with --json.
  llvm::raw_ostream &out() const;

  int run(int argc, const char *const *argv, Work work);

private:
  llvm::Expected<Status> parseAndWork(llvm::ArrayRef<const char *> arguments,
                                      Work work);

  std::string name;
  std::string usage;
  OptionParser options;
  Console console;
  llvm::json::Object report;
  bool printsJSON = false;
  bool wantsHelp = false;
  bool wantsVersion = false;
};

} // namespace mps

#endif // MPS_TOOLS_COMMON_TOOL_H
