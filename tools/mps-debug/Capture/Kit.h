// Reading a kit, and what a Mac left in it.

#ifndef MPS_TOOLS_MPS_DEBUG_CAPTURE_KIT_H
#define MPS_TOOLS_MPS_DEBUG_CAPTURE_KIT_H

#include "runtime/Io/Tensor.h"
#include "tools/Common/Tool.h"

namespace mps::debug::capture {

/// What came of one way to run a job.
struct Run {
  enum class State : uint8_t {
    /// It was never started, ran out of time or lacked a tool.
    Missing,
    /// Apple's runtime or converter would not take it.
    Refused,
    Damaged,
    Captured,
  };

  /// "missing", "refused", "damaged" or "captured".
  llvm::StringRef getStateName() const;

  std::string name;
  State state = State::Missing;
  bool wasStarted = false;
  /// Why nothing was captured.
  std::string problem;
  std::vector<NamedTensor> values;
  /// The package that Apple's converter wrote, if it did.
  std::string package;
};

class Kit {
public:
  explicit Kit(llvm::StringRef folder);

  const llvm::json::Object &getManifest() const { return manifest; }
  /// Throws if the manifest names a job that lies outside the kit.
  std::string getJobFolder(llvm::StringRef job) const;
  /// In the order in which run.sh makes them.
  std::vector<Run> readRuns(llvm::StringRef job) const;

  /// Prints and reports the machine that the results came from.
  void reportMachine(Tool &tool) const;
  /// The exit status, by what was found. Throws if that is nothing, or if all
  /// that differs is damage.
  Status conclude(bool isAnyChecked, bool differs, bool isDamaged) const;

private:
  std::string folder;
  llvm::json::Object manifest;
};

/// Throws for a field that is absent, or no string.
std::string getText(const llvm::json::Object &object, llvm::StringRef key);

} // namespace mps::debug::capture

#endif // MPS_TOOLS_MPS_DEBUG_CAPTURE_KIT_H
