// Tensor files, as the tools and as compiled programs read them, and literals.

#include "runtime/Standalone/Conversion.h"
#include "test/fuzz/Harness.h"
#include "tools/Common/Tensors/Literal.h"
#include "tools/Common/Tensors/TensorFile.h"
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
static void use(const Array &array) {
  if (array.view().size() > maxElements)
    return;
  ArrayView view =
      array.view().resolveOpaque(ScalarType::get(ElementType::F8E5M2));
  for (ElementType type : {ElementType::F16, ElementType::SI32})
    consumeError(convert(view, type).takeError());
}

static void readAsTools(const std::string &path) {
  if (auto arrays = expectedToOptional(readTensorFile(path)))
    for (const NamedArray &named : *arrays)
      use(named.array);
}

static void readAsProgram(const std::string &path) {
  for (const standalone::StoredArray &array : standalone::readArrays(path))
    standalone::convertInput(array, array.type->npy.starts_with('i')
                                        ? ElementType::SI4
                                        : ElementType::F16);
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
  for (auto [read, name] : {std::pair(&readAsTools, "/tensors"),
                            {&readAsProgram, "/tensors"},
                            {&readLiteral, "/literal"}}) {
    try {
      read(folder + name);
    } catch (const std::invalid_argument &) {
      continue; // A damaged file.
    } catch (const std::runtime_error &) {
      continue; // Too large for the machine.
    }
  }
}

} // namespace mps::fuzz
