#include "tools/Common/ExportOptions.h"

#include "dialect/Formats/Versioning.h"
#include "dialect/Support/Errors.h"

using namespace mlir;

namespace mps {

void ExportOptions::addTo(OptionParser &parser) {
  parser.addString("-o", "OUT", "a .mlir, .mlirbc or .mpsgraphpackage to write",
                   path);
  parser.addValue("--min-os", "OS",
                  "the oldest system that must read it, such as macos26",
                  [this](StringRef name) {
                    return getVersionForSystem(name).moveInto(version);
                  });
}

llvm::Expected<ModelFormat> ExportOptions::getFormat() const {
  if (path.empty())
    return makeInputError("no output is given; name it with -o");
  return chooseModelFormat(path);
}

} // namespace mps
