#include "tools/mps-debug/Capture/ModelKit.h"

#include "dialect/Formats/Package/Package.h"
#include "dialect/IR/ElementTypes.h"
#include "dialect/Import/CoreML/Import.h"
#include "dialect/Import/Onnx/Schema.pb.h"
#include "dialect/Model/Guesses.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Protobuf.h"
#include "dialect/Support/Spelling.h"
#include "mlir/IR/SymbolTable.h"
#include "runtime/Io/Elements.h"
#include "runtime/Io/Zip.h"
#include "tools/mps-debug/Variant.h"

#include <filesystem>

using namespace mlir;
namespace fs = std::filesystem;

namespace mps::debug::capture {

/// Follows links, of which model caches are made.
static void copyInto(const fs::path &source, const fs::path &target) {
  if (StringRef(target.string())
          .starts_with(fs::canonical(source).string() + "/"))
    throw std::invalid_argument("the kit cannot be inside the model");
  fs::create_directories(target.parent_path());
  fs::copy(source, target,
           fs::copy_options::recursive | fs::copy_options::skip_existing);
}

static void listDataFiles(const onnx::GraphProto &graph,
                          std::set<std::string> &files) {
  auto add = [&](const onnx::TensorProto &tensor) {
    for (const auto &entry : tensor.external_data())
      if (entry.key() == "location")
        files.insert(entry.value());
  };
  llvm::for_each(graph.initializer(), add);
  for (const onnx::NodeProto &node : graph.node())
    for (const onnx::AttributeProto &attribute : node.attribute()) {
      add(attribute.t());
      listDataFiles(attribute.g(), files);
    }
}

static void copyOnnx(const fs::path &path, const std::string &folder) {
  copyInto(path, folder + "/model.onnx");
  onnx::ModelProto model;
  std::set<std::string> files;
  if (mergeMessage(model, takeOrThrow(readFile(path.string()))->getBuffer()))
    listDataFiles(model.graph(), files);
  for (const std::string &name : files)
    copyInto(path.parent_path() / name,
             takeOrThrow(resolveInside(folder, name)));
}

/// The copy is named by its kind, as coremltools wants. Gives that name.
static std::string copyCoreML(const fs::path &path, const std::string &folder) {
  std::string name = "model.mlmodel";
  if (fs::is_directory(path))
    name = fs::exists(path / "Manifest.json") ? "model.mlpackage"
                                              : "model.mlmodelc";
  else if (fs::exists(path.parent_path() / "weights/weight.bin"))
    throw std::invalid_argument(
        "Core ML runs an ML Program only from its .mlpackage; give that");
  copyInto(path, folder + "/" + name);
  return name;
}

/// Core ML runs the model itself, and run_coreml.py exposes its layers.
static SmallVector<Value> addCoreML(Tool &tool, Subject &subject,
                                    const std::string &path,
                                    ArrayRef<Tensor> inputs, Job &job) {
  for (auto [port, input] : llvm::zip(job.signature.arguments, inputs))
    for (size_t i = 0, count = input.view().size();
         i < count && port.feature.isImage() &&
         port.feature.getKind() != "gray16";
         ++i)
      if (Number pixel = getElement(input.view(), i).real();
          pixel != std::clamp<Number>(std::round(pixel), 0, 255))
        throw std::invalid_argument("the image '" + port.name +
                                    "' must hold whole numbers from 0 to 255");
  std::string name = copyCoreML(path, job.folder);
  const Graph &graph = subject.getGraph();
  SmallVector<Value> exposed;
  llvm::json::Object layers;
  for (Value value : takeOrThrow(subject.getSelection()))
    if (std::string layer = graph.getPlace(value).name;
        name != "model.mlmodelc" && graph.findValue(layer) == value) {
      layers[toValidUTF8(layer)] = graph.getName(value);
      exposed.push_back(value);
    }
  job.runs = {"predict"};
  if (exposed.empty())
    tool.getConsole().note("Core ML can give only this model's results, and "
                           "none of its inner values");
  else
    job.runs.insert(job.runs.begin(), "predict-inner");
  job.fields["model"] = name;
  job.fields["layers"] = std::move(layers);
  job.fields["function"] = toValidUTF8(subject.getFunctionName());
  return exposed;
}

/// Apple's runtime is given no function's name.
static void makeEntry(FunctionOpInterface function) {
  SymbolTable symbols(function->getParentOp());
  if (Operation *old = symbols.lookup("main"); old && old != function)
    std::ignore = symbols.renameToUnique(old, {});
  std::ignore = symbols.rename(function, "main");
}

static SmallVector<Value> addPackage(Tool &tool, Subject &subject,
                                     KitWriter &kit, Job &job) {
  for (const Port &port :
       llvm::concat<Port>(job.signature.arguments, job.signature.results))
    if (ElementType type = toElementType(port.type); !crossesToMac(type))
      throwIfFailed(makeUnsupportedError(
          "'" + port.name + "' is of " + std::string(getName(type)) +
          ", which a kit cannot pass to or from Apple's runtime"));
  const Graph &graph = subject.getGraph();
  SmallVector<Value> exposed = takeOrThrow(subject.getSelection());
  llvm::erase_if(exposed, [](Value value) {
    return !crossesToMac(toElementType(value.getType()));
  });
  Variant variant(graph.getFunction());
  for (Value value : exposed)
    variant.expose(graph.getName(value), value);
  FunctionOpInterface function = variant.finish();
  if (!subject.getFunctionName().empty())
    makeEntry(function);
  job.signature = getSignature(function);
  if (!kit.addOurPackage(job, variant.getRoot()))
    tool.getConsole().warn("the graph needs dialect version " +
                           newestVersion.str() +
                           ", which macOS 26 is reported not to read");

  ModelSummary written;
  variant.getRoot()->walk([&](GraphOp op) {
    if (op.getEvidence() != Evidence::File)
      written.guessedOps.push_back(op->getName().getStringRef().str());
  });
  llvm::sort(written.guessedOps);
  written.guessedOps.erase(llvm::unique(written.guessedOps),
                           written.guessedOps.end());
  if (!written.guessedOps.empty())
    tool.getConsole().warn(describeGuesses(written) +
                           "; its runtime may refuse our package");
  return exposed;
}

/// The model as it came is a second chance if ours is refused, and shows a
/// fault that exposing the values would hide.
static void addOriginal(const Subject &subject, const std::string &path,
                        Job &job) {
  if (!subject.getFunctionName().empty())
    return;
  if (subject.getContainer() == "onnx") {
    copyOnnx(fs::absolute(path), job.folder + "/onnx");
    job.runs.emplace_back("onnx");
  } else if (fs::is_directory(path)) {
    copyInto(fs::path(takeOrThrow(findPackage(path)).graphPath).parent_path(),
             job.folder + "/original.mpsgraphpackage");
    job.runs.emplace_back("original");
  }
}

void writeModelKit(Tool &tool, Subject &subject, StringRef modelPath,
                   KitWriter &kit) {
  std::vector<Tensor> inputs =
      takeOrThrow(subject.copyArguments(Precision::Declared));
  // Shapes that do not fit should not be found only on the Mac.
  takeOrThrow(subject.run({}, {}));

  tool.getConsole().setActivity("writing the kit");
  std::string path = modelPath.str();
  UnzippedPackage unzipped;
  if (!fs::is_directory(path))
    if (auto file = takeOrThrow(readFile(path)); isZip(file->getBuffer()))
      path = takeOrThrow(unzipped.unzip(file->getBuffer()));
  const Graph &graph = subject.getGraph();
  Job job{kit.getJobFolder("model"), getSignature(graph.getFunction())};
  llvm::json::Object manifest{{"kind", "model"}, {"function", ""}};
  SmallVector<Value> exposed;
  if (coreml::isModel(path)) {
    exposed = addCoreML(tool, subject, path, inputs, job);
    for (StringRef key : {"model", "function"})
      manifest[key] = job.fields[key];
  } else {
    exposed = addPackage(tool, subject, kit, job);
    addOriginal(subject, path, job);
    manifest["model"] = "ours.mpsgraphpackage";
  }
  tool.getReport()["runs"] = job.runs;
  KitWriter::finishJob(std::move(job), inputs);
  kit.finish(std::move(manifest));

  std::set<std::string> ops;
  for (Operation *op : graph.getNodes())
    ops.insert(op->getName().getStringRef().str());
  tool.getReport()["ops"] = llvm::json::Array(ops);
  tool.getReport()["values"] = llvm::json::Array(
      llvm::map_range(exposed, [&](Value value) -> llvm::json::Value {
        return toJSON(graph.getPlace(value));
      }));
  tool.out() << "the kit asks for the results and " << exposed.size()
             << " inner values\n";
}

} // namespace mps::debug::capture
