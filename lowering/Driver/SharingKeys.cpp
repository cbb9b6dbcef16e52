#include "lowering/Driver/SharingKeys.h"

#include "lowering/Driver/Fingerprint.h"
#include "runtime/Core/Archive.h"

namespace mps {
namespace {

/// What is known of a tensor at some step of `prepare`.
struct Content {
  std::string key;
  /// The lowest offset at which any step uses it.
  size_t start = -1;
  bool wasRead = false;
  /// Its last form is all that other steps need, and its steps make no other.
  bool canBeSkipped = true;
};

} // namespace

SharingKeys getSharingKeys(const Program &program,
                           const std::vector<std::string> &weightKeys) {
  std::map<std::pair<Space, size_t>, Content> contents;
  auto getContent = [&](const Address &address) -> Content & {
    return contents[{address.space, address.index}];
  };
  for (auto [index, key] : llvm::enumerate(weightKeys))
    getContent({Space::Weight, index}).key = key;
  for (auto [index, name] : llvm::enumerate(program.kernels))
    getContent({Space::Kernel, index}).key = name;
  for (auto [index, byteCount] : llvm::enumerate(program.constantBytes))
    getContent({Space::Constant, index}).key = serialize(byteCount);
  for (const Step &step : program.prepare.steps)
    for (const Address &address : step.operands)
      getContent(address).start =
          address.space == Space::Arena
              ? std::min(getContent(address).start, address.offset)
              : 0;

  SharingKeys keys;
  keys.packings.resize(program.primitives.size());
  for (const Step &step : program.prepare.steps) {
    std::string text = serialize(step.kind, step.count);
    for (const Address &address : step.operands)
      if (const Content &content = getContent(address);
          address.space != Space::None)
        text += serialize(content.key, address.offset - content.start);

    if (step.kind == Step::Kind::Kernel) {
      text += program.kernels[step.index];
    } else if (step.kind == Step::Kind::RunPrimitive) {
      text += serialize(program.primitives[step.index]);
    } else if (step.kind == Step::Kind::PackPrimitive) {
      const Contraction &contraction =
          *getContraction(program.primitives[step.index]);
      for (const auto *input : {&contraction.input, &contraction.weights})
        text += input->isPacked ? serialize(*input) : "-";
      keys.packings[step.index] = getFingerprint(text);
    }

    for (auto [index, address] : llvm::enumerate(step.getOutputs())) {
      Content &content = getContent(address);
      content.key = getFingerprint(text + serialize(index));
      content.canBeSkipped &= !content.wasRead && step.outputCount == 1;
    }
    for (const Address &address : step.getInputs())
      getContent(address).wasRead = true;
  }

  for (size_t index : llvm::seq(program.constantBytes.size())) {
    const Content &content = getContent({Space::Constant, index});
    keys.constants.push_back(content.canBeSkipped ? content.key : "");
  }
  return keys;
}

} // namespace mps
