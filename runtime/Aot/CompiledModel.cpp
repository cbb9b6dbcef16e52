// A model that mps-compile wrote, behind the C API.

#include "kernels/Base/Threads.h"
#include "runtime/Aot/Artifact.h"
#include "runtime/Api/OwnFolder.h"
#include "runtime/Core/Archive.h"
#include "runtime/Core/CpuFeatures.h"
#include "runtime/Core/Executable.h"
#include "runtime/Io/GitLfs.h"

#include <algorithm>
#include <cstring>

namespace mps {

static void checkOptions(const mps_options &options, const Artifact &artifact) {
  if (options.function || options.cpu ||
      options.flags & (MPS_WIDE_PRECISION | MPS_REFERENCE_ENGINE))
    throw InvalidUse("a compiled model's function, CPU, precision and engine "
                     "cannot be chosen");
  if (options.flags & MPS_DETERMINISTIC && !artifact.isDeterministic)
    throw InvalidUse("it was compiled without --deterministic");
  if (options.flags & MPS_STRICT && !artifact.guesses.empty())
    throw std::runtime_error("refused as strict: " + artifact.guesses);
}

static void checkCpu(const Artifact &artifact) {
  std::string missing = findMissingFeatures(artifact.requiredFeatures);
  if (!missing.empty())
    throw std::runtime_error("it is compiled for " + artifact.cpu +
                             ", but this CPU lacks " + missing +
                             "; compile it with another --cpu");
}

static std::vector<WeightData> findWeights(const FileContent &content,
                                           const std::string &path,
                                           const WeightsDescription &wanted) {
  std::string_view file = content.getBytes();
  refuseLfsPointer(path, file);
  WeightsHeader header;
  if (file.size() >= sizeof(header))
    std::memcpy(&header, file.data(), sizeof(header));
  if (file.size() < sizeof(header) || header.magic != WeightsHeader().magic)
    throw InvalidUse(path + ": not a weights file of mps-compile");
  if (header.version != WeightsHeader().version ||
      !std::ranges::equal(header.fingerprint, wanted.fingerprint))
    throw InvalidUse(path + ": these weights belong to another compiled model");
  if (file.size() != wanted.fileBytes)
    throw InvalidUse(path + ": it has " + std::to_string(file.size()) +
                     " bytes, but should have " +
                     std::to_string(wanted.fileBytes));
  std::vector<WeightData> weights;
  for (const WeightPlace &place : wanted.places)
    weights.push_back(
        {file.substr(place.offset, place.byteCount), content.isMapped()});
  return weights;
}

namespace {

class CompiledModel final : public ApiModel {
public:
  CompiledModel(Artifact artifact, std::vector<KernelFunction> kernels,
                const std::string &weightsPath, int threadCount)
      : ApiModel(std::move(artifact.signature), threadCount,
                 artifact.guesses.empty() ? "" : artifact.guesses + "\n"),
        file(weightsPath),
        executable(std::move(artifact.program), std::move(kernels),
                   findWeights(file, weightsPath, artifact.weights)),
        variables(executable.getProgram().variablesBytes) {
    resetVariables();
  }

private:
  void compute(std::span<const mps_tensor> given,
               std::span<mps_tensor> wanted) override {
    WorkspacePool::Loan workspace = workspaces.borrow();
    std::vector<std::byte *> addresses;
    addresses.reserve(given.size() + wanted.size());
    for (std::span<const mps_tensor> list : {given, {wanted}})
      for (const mps_tensor &tensor : list)
        addresses.push_back(static_cast<std::byte *>(tensor.data));

    std::unique_lock turn(variablesMutex, std::defer_lock);
    if (variables.size() > 0)
      turn.lock();
    executable.run({std::span(addresses).first(given.size()),
                    std::span(addresses).last(wanted.size()), *workspace,
                    variables.data()});
  }

  void resetVariables() override {
    std::scoped_lock turn(variablesMutex);
    std::memset(variables.data(), 0, variables.size());
  }

  FileContent file;
  Executable executable;
  WorkspacePool workspaces;
  std::mutex variablesMutex;
  Buffer variables;
};

} // namespace

static std::unique_ptr<ApiModel> open(const mps_options &options,
                                      Artifact artifact,
                                      const KernelFunction *kernels) {
  checkOptions(options, artifact);
  checkCpu(artifact);
  std::string weightsPath = options.weights_path
                                ? options.weights_path
                                : getOwnFolder() / artifact.weights.fileName;
  std::vector functions(kernels, kernels + artifact.program.kernels.size());
  ScopedThreadCount threads(options.threads ? options.threads
                                            : getThreadCount());
  return std::make_unique<CompiledModel>(
      std::move(artifact), std::move(functions), weightsPath, options.threads);
}

} // namespace mps

mps_status *mpsOpenArtifact(const mps_options *given, mps_model **model,
                            const char *artifactData, size_t artifactBytes,
                            const mps::KernelFunction *kernels) {
  using namespace mps;
  return catchIntoStatus([&] {
    if (!model)
      throw InvalidUse("the model is NULL");
    *model = nullptr;
    *model = ApiModel::load([&] {
      return open(readOptions(given),
                  deserialize<Artifact>({artifactData, artifactBytes}),
                  kernels);
    });
  });
}
