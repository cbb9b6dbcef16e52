#include "dialect/Import/CoreML/Compiled.h"

#include "dialect/Import/CoreML/ProgramText.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Protobuf.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace mps::coreml {

bool isCompiledModel(StringRef path) {
  return sys::fs::exists(path + "/coremldata.bin") ||
         sys::fs::exists(path + "/model.mil");
}

/// The layout is inferred from real files: a header, the name of a target, more
/// header, and the description as a message. Each of the two follows its
/// length.
static bool readDescription(StringRef data,
                            ModelProto::Description &description) {
  auto takeSized = [&](size_t gap) -> StringRef {
    data = data.substr(gap);
    if (data.size() < sizeof(uint64_t))
      return {};
    uint64_t size = support::endian::read64le(data.data());
    StringRef rest = data.drop_front(sizeof(uint64_t));
    data = rest.substr(size);
    return size <= rest.size() ? rest.take_front(size) : "";
  };
  takeSized(28);
  StringRef message = takeSized(32);
  return !message.empty() && mergeMessage(description, message);
}

Error readCompiledModel(StringRef path, ModelProto &model,
                        ModelSummary &summary) {
  summary.graphPath = (path + "/model.mil").str();
  if (!sys::fs::exists(summary.graphPath)) {
    StringRef kind = "model with no model.mil";
    if (sys::fs::exists(path + "/model.espresso.net"))
      kind = "neural network";
    else if (sys::fs::exists(path + "/model0"))
      kind = "pipeline";
    return makeUnsupportedError(
        "unsupported: a compiled Core ML " + kind +
        "; give the .mlmodel or .mlpackage that it was made from");
  }
  auto text = readFile(summary.graphPath);
  if (!text)
    return text.takeError();
  if (Error error =
          parseProgram((*text)->getBuffer(), *model.mutable_program()))
    return prefixError("model.mil", std::move(error));

  auto data = expectedToOptional(readFile(path + "/coremldata.bin"));
  if (!data ||
      !readDescription((*data)->getBuffer(), *model.mutable_description())) {
    model.clear_description();
    summary.warnings.emplace_back(
        "coremldata.bin cannot be read, so images, labels, optional inputs and "
        "the limits of flexible shapes are not known");
  }
  return Error::success();
}

} // namespace mps::coreml
