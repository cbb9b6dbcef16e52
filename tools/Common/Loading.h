// Loading a model on behalf of a tool.

#ifndef MPS_TOOLS_COMMON_LOADING_H
#define MPS_TOOLS_COMMON_LOADING_H

#include "dialect/Model/Model.h"
#include "tools/Common/Tool.h"

namespace mps {

struct LoadOptions {
  /// Adds --strict.
  void addTo(OptionParser &parser);

  bool isStrict = false;
};

/// The one positional argument of a tool that takes a model.
llvm::Expected<std::string>
getModelPath(llvm::ArrayRef<std::string> positional);

/// Model::load, which also prints the warnings and applies --strict.
llvm::Expected<Model> loadModel(llvm::StringRef path, LoadOptions options,
                                ModelSummary &summary, Console &console);

} // namespace mps

#endif // MPS_TOOLS_COMMON_LOADING_H
