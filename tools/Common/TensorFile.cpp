#include "tools/Common/TensorFile.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/OutputFile.h"
#include "runtime/Io/TensorFiles.h"

using namespace llvm;

namespace mps {

Expected<std::vector<NamedTensor>> readTensorFile(StringRef path) try {
  protectInput(path);
  return readTensors(path.str());
} catch (const std::invalid_argument &error) {
  return makeInputError(error.what());
} catch (const std::runtime_error &error) {
  return prefixError(path, makeInputError(error.what()));
}

Error checkTensorFilePath(StringRef path, ArrayRef<std::string> names) {
  if (Error error = catchIntoError([&] { checkTensorPath(path.str(), names); }))
    return error;
  return checkNotInput(path);
}

Error writeTensorFile(StringRef path, ArrayRef<NamedView> tensors) {
  if (Error error = checkNotInput(path))
    return error;
  return catchIntoError([&] { writeTensors(path.str(), tensors.vec()); });
}

} // namespace mps
