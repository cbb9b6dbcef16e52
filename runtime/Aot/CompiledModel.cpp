// A model that mps-compile wrote, behind the C API.

#include "kernels/Base/Threads.h"
#include "runtime/Aot/Artifact.h"
#include "runtime/Api/OwnFolder.h"
#include "runtime/Core/Archive.h"
#include "runtime/Core/CpuFeatures.h"
#include "runtime/Core/Executable.h"
#include "runtime/Core/Pool.h"
#include "runtime/Core/Walker.h"
#include "runtime/Io/GitLfs.h"

#include <algorithm>
#include <cstring>
#include <deque>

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

/// Runs the one of its executables that takes the arguments' shapes.
/// mps-compile has made sure that there is one.
struct LinkedSegment final : Runnable {
  explicit LinkedSegment(Pool<Workspace> &workspaces)
      : workspaces(workspaces) {}

  void run(std::span<Tensor *const> arguments,
           std::vector<Tensor> &results) override {
    auto fits = [&](const Executable &executable) {
      return std::ranges::equal(executable.getProgram().arguments, arguments,
                                {}, {}, &Tensor::getSpec);
    };
    std::find_if(executables.begin(), executables.end() - 1, fits)
        ->run(arguments, results, *workspaces.borrow());
  }

  Pool<Workspace> &workspaces;
  std::deque<Executable> executables;
};

class CompiledModel final : public ApiModel {
public:
  CompiledModel(Artifact artifact, const KernelFunction *kernels,
                const std::string &weightsPath, int threadCount)
      : ApiModel(std::move(artifact.signature), threadCount,
                 artifact.guesses.empty() ? "" : artifact.guesses + "\n"),
        file(weightsPath) {
    std::vector<WeightData> weights =
        findWeights(file, weightsPath, artifact.weights);
    std::vector<std::unique_ptr<Runnable>> segments;
    for (std::vector<LinkedProgram> &programs : artifact.code.segments) {
      auto segment = std::make_unique<LinkedSegment>(workspaces);
      for (auto &[program, weightIndices] : programs) {
        std::vector ownKernels(kernels, kernels + program.kernels.size());
        kernels += ownKernels.size();
        std::vector<WeightData> ownWeights;
        ownWeights.reserve(weightIndices.size());
        for (size_t index : weightIndices)
          ownWeights.push_back(weights[index]);
        segment->executables.emplace_back(
            std::move(program), std::move(ownKernels), std::move(ownWeights));
      }
      segments.push_back(std::move(segment));
    }
    Flow &flow = artifact.code.flow;
    function = flow.routines.empty()
                   ? std::move(segments.front())
                   : createWalker(std::move(flow), std::move(segments));
  }

private:
  void compute(std::span<Tensor> arguments,
               std::vector<Tensor> &results) override {
    std::vector<Tensor *> pointers;
    pointers.reserve(arguments.size());
    for (Tensor &argument : arguments)
      pointers.push_back(&argument);
    function->run(pointers, results);
  }

  void resetVariables() override { function->resetVariables(); }

  FileContent file;
  Pool<Workspace> workspaces;
  std::unique_ptr<Runnable> function;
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
  ScopedThreadCount threads(options.threads ? options.threads
                                            : getThreadCount());
  return std::make_unique<CompiledModel>(std::move(artifact), kernels,
                                         weightsPath, options.threads);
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
