#include "test/fuzz/Harness.h"

#include "dialect/Formats/Registration.h"
#include "dialect/Formats/WeightBinding.h"
#include "dialect/Import/CoreML/Import.h"
#include "dialect/Import/Onnx/Import.h"
#include "dialect/Model/GraphReader.h"
#include "dialect/Model/Model.h"
#include "dialect/Support/Files.h"
#include "llvm/Support/Path.h"

#include <fstream>

using namespace llvm;

namespace mps::fuzz {
namespace {

struct Folder {
  Folder() {
    cantFail(errorCodeToError(sys::fs::createUniqueDirectory("fuzz", path)));
  }
  Folder(const Folder &) = delete;
  Folder &operator=(const Folder &) = delete;
  ~Folder() { std::ignore = sys::fs::remove_directories(path); }

  SmallString<128> path;
};

} // namespace

void load(const std::string &path) {
  Error error = Model::load(path).takeError();
  if (error && !toString(std::move(error)).starts_with(path))
    std::abort();
}

/// It keeps every attribute and weight, so it is renewed now and then.
static mlir::MLIRContext *getContext(bool allowsUnregisteredDialects) {
  static std::optional<mlir::MLIRContext> context;
  if (static unsigned useCount = 0; useCount++ % 100 == 0) {
    mlir::DialectRegistry registry;
    registerMPSDialect(registry);
    context.emplace(registry, mlir::MLIRContext::Threading::DISABLED);
    for (StringRef name : {"func", "mps"})
      context->getOrLoadDialect(name);
    context->printOpOnDiagnostic(false);
  }
  context->allowUnregisteredDialects(allowsUnregisteredDialects);
  return &*context;
}

void loadGraph(const std::string &path) {
  auto buffer = expectedToOptional(readFile(path));
  if (!buffer)
    return;
  auto file = std::make_shared<SourceMgr>();
  file->AddNewSourceBuffer(std::move(*buffer), SMLoc());
  ModelSummary summary;
  auto root = readGraph(file, getContext(true), summary);
  consumeError(root ? bindWeights(**root, *file->getMemoryBuffer(1))
                    : root.takeError());
}

void loadOnnx(const std::string &path) {
  auto buffer = expectedToOptional(readFile(path));
  if (!buffer)
    return;
  ModelSummary summary;
  auto root = onnx::importModel(std::move(*buffer), getContext(false), summary);
  consumeError(root ? acceptImportedGraph(**root, summary) : root.takeError());
}

void loadCoreML(const std::string &path) {
  ModelSummary summary;
  auto root = coreml::importModel(path, getContext(false), summary);
  consumeError(root ? acceptImportedGraph(**root, summary) : root.takeError());
}

static SmallVector<StringRef> splitInput(const uint8_t *data, size_t size) {
  SmallVector<StringRef> parts;
  toStringRef(ArrayRef(data, size))
      .split(parts, separator, static_cast<int>(getFiles().size()) - 1);
  parts.resize(getFiles().size());
  return parts;
}

} // namespace mps::fuzz

using namespace mps::fuzz;

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const Folder folder;
  for (auto [file, content] : zip(getFiles(), splitInput(data, size))) {
    std::string path = (folder.path + "/" + file.name).str();
    std::remove(path.c_str());
    if (content.empty())
      continue;
    std::ignore = sys::fs::create_directories(sys::path::parent_path(path));
    std::ofstream(path) << std::string_view(content);
  }
  fuzz(folder.path.str().str());
  return 0;
}

/// Changes one of the files that are there, in the way that suits its format.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t maxSize, unsigned seed) {
  Random random(seed);
  SmallVector<StringRef> parts = splitInput(data, size);
  // The first file is the one with most to find.
  size_t index = random() % 4 == 0 ? random() % parts.size() : 0;
  for (size_t left = parts.size(); left > 0 && parts[index].empty(); --left)
    index = (index + 1) % parts.size();
  std::string changed = parts[index].str();
  (random() % 8 == 0 ? mutateBytes : getFiles()[index].mutate)(changed, random);
  parts[index] = changed;
  std::string input = join(parts, separator);
  if (input.size() > maxSize)
    return size;
  copy(input, data);
  return input.size();
}

// NOLINTEND(readability-identifier-naming)
