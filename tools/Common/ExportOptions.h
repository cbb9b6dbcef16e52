// The options of a tool that writes a model.

#ifndef MPS_TOOLS_COMMON_EXPORTOPTIONS_H
#define MPS_TOOLS_COMMON_EXPORTOPTIONS_H

#include "dialect/Formats/Export.h"
#include "tools/Common/Options.h"

namespace mps {

struct ExportOptions {
  /// Adds -o and --min-os.
  void addTo(OptionParser &parser);
  /// Fails if no output is given, or its name tells no format.
  llvm::Expected<ModelFormat> getFormat() const;

  std::string path;
  Version version = newestVersion;
};

} // namespace mps

#endif // MPS_TOOLS_COMMON_EXPORTOPTIONS_H
