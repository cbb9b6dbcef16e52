// The tools' command lines. llvm::cl will not do: it takes `@x.npy` for a file
// of further arguments, and it accepts every option of LLVM itself.

#ifndef MPS_TOOLS_COMMON_OPTIONS_H
#define MPS_TOOLS_COMMON_OPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <functional>

namespace mps {

/// Takes `--name value`, `--name=value` and `--flag`, anywhere among the
/// positional arguments until `--`.
class OptionParser {
public:
  using Handler = std::function<llvm::Error(llvm::StringRef)>;

  /// `handle` is called for each occurrence, so the option may be repeated.
  void addList(llvm::StringRef name, llvm::StringRef valueName,
               llvm::StringRef help, Handler handle);
  /// These may be given only once.
  void addValue(llvm::StringRef name, llvm::StringRef valueName,
                llvm::StringRef help, Handler handle);
  void addString(llvm::StringRef name, llvm::StringRef valueName,
                 llvm::StringRef help, std::string &value);
  void addInteger(llvm::StringRef name, llvm::StringRef valueName,
                  llvm::StringRef help, uint64_t lowest, uint64_t highest,
                  std::optional<uint64_t> &value);
  void addFlag(llvm::StringRef name, llvm::StringRef help, bool &value);

  /// Gives the positional arguments. It carries on after an error, so that a
  /// later flag can still say how to report it.
  llvm::Expected<std::vector<std::string>>
  parse(llvm::ArrayRef<const char *> arguments);

  void printHelp(llvm::raw_ostream &os) const;

private:
  struct Option {
    std::string name;
    /// Empty for a flag.
    std::string valueName;
    std::string help;
    Handler handle;
    bool mayRepeat = true;
    bool wasGiven = false;
  };

  /// Parses the first of `rest`, and drops what it has used.
  llvm::Error parseOption(llvm::ArrayRef<const char *> &rest);

  std::vector<Option> options;
};

} // namespace mps

#endif // MPS_TOOLS_COMMON_OPTIONS_H
