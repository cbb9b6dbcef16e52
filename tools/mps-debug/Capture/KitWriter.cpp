#include "tools/mps-debug/Capture/KitWriter.h"

#include "dialect/Formats/Export.h"
#include "dialect/Formats/Versioning.h"
#include "dialect/Support/Errors.h"
#include "dialect/Support/OutputFile.h"
#include "dialect/Support/Spelling.h"
#include "runtime/Io/PendingFile.h"
#include "tools/Common/TensorFile.h"
#include "tools/mps-debug/Capture/Embedded.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace mps::debug::capture {

static constexpr StringLiteral macFiles[] = {"run.sh", "run_coreml.py",
                                             "run_package.m"};

void writeKitFile(const std::string &path, StringRef content) {
  fs::create_directories(fs::path(path).parent_path());
  throwIfFailed(writeToOutput(path, [&](raw_ostream &os) {
    os << content;
    return Error::success();
  }));
}

bool crossesToMac(ElementType type) {
  return type <= ElementType::F32 || type == ElementType::ComplexF32;
}

KitWriter::KitWriter(StringRef given, std::optional<Version> version)
    : path(StringRef(fs::weakly_canonical(fs::absolute(given.str())).string())
               .rtrim('/')),
      version(version) {
  checkReplaceable();
  staged = makeTemporaryName(path);
  std::error_code code;
  if (!fs::create_directories(staged, code))
    throw std::invalid_argument(given.str() + ": " + code.message());
}

KitWriter::~KitWriter() {
  std::error_code ignored;
  fs::remove_all(staged, ignored);
}

void KitWriter::checkReplaceable() const {
  throwIfFailed(checkNotInput(path));
  if (!path.empty() && !fs::exists(path))
    return;
  if (!fs::is_directory(path))
    throw std::invalid_argument(path + ": this is no folder for a kit");
  bool isKit = fs::exists(path + "/kit.json");
  for (const fs::directory_entry &entry : fs::directory_iterator(path))
    if (std::string name = entry.path().filename();
        !isKit ||
        (name != "kit.json" && name != "jobs" && !is_contained(macFiles, name)))
      throw std::invalid_argument(
          path + ": only a kit with no results can be replaced, and this " +
          "would delete '" + name + "'");
}

std::string KitWriter::getJobFolder(StringRef name) const {
  std::string folder = staged + "/jobs/" + name.str();
  fs::create_directories(folder);
  return folder;
}

bool KitWriter::addOurPackage(Job &job, mlir::Operation *root) const {
  auto write = [&](Version wanted) {
    return exportModel(root, job.folder + "/ours.mpsgraphpackage",
                       ModelFormat::Package, wanted);
  };
  job.runs.emplace_back("ours");
  if (version && !errorToBool(write(*version)))
    return true;
  if (!version && !errorToBool(write(cantFail(getVersionForSystem("macos15")))))
    return true;
  throwIfFailed(write(newestVersion));
  return false;
}

static json::Array describePorts(ArrayRef<Port> ports) {
  json::Array described;
  for (const Port &port : ports)
    described.push_back(json::Object{
        {"name", toValidUTF8(port.name)},
        {"state", port.isState},
        {"kind", toValidUTF8(port.feature.getKind())},
        {"labels",
         json::Array(map_range(port.feature.getLabels(), toValidUTF8))}});
  return described;
}

void KitWriter::finishJob(Job job, ArrayRef<Tensor> inputs) {
  std::vector<NamedView> views;
  for (auto [port, tensor] : zip_equal(job.signature.arguments, inputs))
    views.push_back({port.name, tensor.view()});
  if (!views.empty())
    throwIfFailed(writeTensorFile(job.folder + "/inputs.safetensors", views));
  if (!views.empty() && job.fields.get("model"))
    throwIfFailed(writeTensorFile(job.folder + "/inputs.npz", views));
  job.fields["inputs"] = describePorts(job.signature.arguments);
  job.fields["results"] = describePorts(job.signature.results);
  writeKitFile(job.folder + "/job.json",
               formatv("{0:1}\n", json::Value(std::move(job.fields))).str());
  writeKitFile(job.folder + "/runs.txt", join(job.runs, "\n") + "\n");
}

void KitWriter::finish(json::Object manifest) {
  for (StringRef name : macFiles)
    writeKitFile(staged + "/" + name.str(), getEmbeddedFiles().at(name));
  fs::permissions(staged + "/run.sh",
                  fs::perms::owner_exec | fs::perms::group_exec |
                      fs::perms::others_exec,
                  fs::perm_options::add);
  manifest["format"] = kitFormat;
  writeKitFile(staged + "/kit.json",
               formatv("{0:1}\n", json::Value(std::move(manifest))).str());
  checkReplaceable();
  fs::remove_all(path);
  fs::rename(staged, path);
}

} // namespace mps::debug::capture
