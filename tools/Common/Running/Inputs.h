// From the command line to one tensor for each argument of a function.

#ifndef MPS_TOOLS_COMMON_RUNNING_INPUTS_H
#define MPS_TOOLS_COMMON_RUNNING_INPUTS_H

#include "dialect/IR/Signature.h"
#include "lowering/Driver/Engine.h"
#include "runtime/Io/Tensor.h"
#include "tools/Common/Console.h"
#include "tools/Common/Options.h"
#include "tools/Common/Running/Generation.h"

namespace mps {

struct InputOptions {
  /// Adds --input, --inputs, --shape and --seed.
  void addTo(OptionParser &parser);
  bool hasInputs() const { return !values.empty() || !files.empty(); }
  /// Every file that the inputs are read from.
  std::vector<std::string> getPaths() const;

  /// Each is [NAME=]@FILE or [NAME=]LITERAL.
  std::vector<std::string> values;
  std::vector<std::string> files;
  std::vector<NamedShape> shapes;
  std::optional<uint64_t> seed;
};

/// Reads the inputs, or generates them if none is given.
llvm::Expected<std::vector<Tensor>> getArguments(const InputOptions &options,
                                                 const Signature &signature,
                                                 Precision precision,
                                                 Console &console);

} // namespace mps

#endif // MPS_TOOLS_COMMON_RUNNING_INPUTS_H
