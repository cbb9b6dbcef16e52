// The --shape option of the tools that write a model for given input shapes.

#ifndef MPS_TOOLS_COMMON_INPUTSHAPES_H
#define MPS_TOOLS_COMMON_INPUTSHAPES_H

#include "runtime/Api/ApiModel.h"
#include "tools/Common/Options.h"
#include "llvm/ADT/SmallVector.h"

#include <map>

namespace mps {

class InputShapes {
public:
  void addTo(OptionParser &parser);
  bool isEmpty() const { return shapes.empty(); }

  /// Gives each of `inputs` its shape, and lists those. Every dynamic input
  /// must have been given one, unless `mayStayOpen`: then it needs only a rank,
  /// and an open extent is MPS_DYNAMIC.
  llvm::Expected<llvm::SmallVector<llvm::SmallVector<int64_t>>>
  bind(std::vector<PortSpec> &inputs, bool mayStayOpen = false) const;

private:
  std::map<std::string, std::vector<int64_t>> shapes;
};

} // namespace mps

#endif // MPS_TOOLS_COMMON_INPUTSHAPES_H
