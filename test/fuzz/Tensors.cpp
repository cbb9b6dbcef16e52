// Tensor files and literals.

#include "runtime/Io/Elements.h"
#include "runtime/Io/TensorFiles.h"
#include "test/fuzz/Harness.h"
#include "tools/Common/Literal.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace mps::fuzz {

static constexpr int64_t maxElements = 4096;

static void mutateEitherWay(std::string &content, Random &random) {
  (random() % 2 ? mutateInPlace : mutateBytes)(content, random);
}

ArrayRef<File> getFiles() {
  static constexpr auto files = std::to_array<File>(
      {{"tensors", mutateEitherWay}, {"literal", mutateTokens}});
  return files;
}

/// Reads every element, as binding it to an argument would.
static void use(const Tensor &tensor) {
  if (tensor.view().size() > maxElements)
    return;
  TensorView view = resolveOpaque(tensor.view(), ElementType::F8E5M2);
  for (size_t i = 0; i < view.size(); ++i)
    formatNumber(getElement(view, i), view.type);
  convertTensor(view, isFloat(view.type) ? ElementType::F16 : ElementType::SI4);
}

static void readFile(const std::string &path) {
  for (const NamedTensor &named : readTensors(path))
    use(named.tensor);
}

static void readLiteral(const std::string &path) {
  auto file = MemoryBuffer::getFile(path);
  if (!file)
    return;
  StringRef text = (*file)->getBuffer();
  // A splat may ask for any amount of memory.
  auto shape = expectedToOptional(parseShape(
      text.split('=').first.split("complex").first.rsplit('x').first));
  if (shape && product_of(*shape) > maxElements)
    return;
  if (auto array = expectedToOptional(parseLiteral(text)))
    use(*array);
}

void fuzz(const std::string &folder) {
  for (auto [read, name] :
       {std::pair(&readFile, "/tensors"), {&readLiteral, "/literal"}}) {
    try {
      read(folder + name);
    } catch (const std::invalid_argument &) {
      continue; // A damaged file, or a value that does not fit.
    } catch (const std::runtime_error &) {
      continue; // Too large for the machine.
    }
  }
}

} // namespace mps::fuzz
