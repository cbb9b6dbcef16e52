// A model that mps-compile wrote, behind the C API.

#include "kernels/Base/Threads.h"
#include "runtime/Aot/Artifact.h"
#include "runtime/Api/OwnFolder.h"
#include "runtime/Core/Archive.h"
#include "runtime/Core/Binder.h"
#include "runtime/Core/CpuFeatures.h"
#include "runtime/Core/Executable.h"
#include "runtime/Core/Pool.h"
#include "runtime/Core/Walker.h"
#include "runtime/Io/GitLfs.h"
#include "runtime/Io/TensorNames.h"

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

/// What the segments of a model share.
struct Commons {
  Pool<Workspace> workspaces;
  /// Guards the pool and every binder.
  std::mutex mutex;
  PreparedPool prepared;
};

/// Runs the first of its programs that takes the arguments' shapes.
class LinkedSegment final : public Runnable {
public:
  explicit LinkedSegment(Commons &commons) : commons(commons) {}

  void add(LinkedProgram linked, std::vector<KernelFunction> kernels,
           std::vector<WeightData> weights) {
    Sharing sharing{commons.prepared, std::move(linked.keys)};
    if (linked.sizes.symbols.empty())
      fixed.push_back(std::make_shared<Executable>(
          std::move(linked.program), std::move(kernels), std::move(weights),
          &sharing));
    else
      binders.emplace_back(std::move(linked.program), std::move(linked.sizes),
                           std::move(kernels), std::move(weights),
                           std::move(sharing));
  }

  void run(std::span<Tensor *const> arguments,
           std::vector<Tensor> &results) override {
    choose(arguments)->run(arguments, results, *commons.workspaces.borrow());
  }

private:
  std::shared_ptr<const Executable> choose(std::span<Tensor *const> arguments) {
    for (const std::shared_ptr<const Executable> &executable : fixed)
      if (fitsPattern(executable->getProgram(), arguments))
        return executable;

    std::scoped_lock lock(commons.mutex);
    for (Binder &binder : binders)
      if (std::shared_ptr<const Executable> known = binder.find(arguments))
        return known;
    std::string reason;
    for (Binder &binder : binders) {
      std::optional<Sizes::Misfit> misfit;
      if (std::shared_ptr<const Executable> bound =
              binder.bind(arguments, misfit))
        return bound;
      if (misfit && !misfit->isValid)
        throw InvalidUse(misfit->reason);
      if (misfit && reason.empty())
        reason = misfit->reason + "; compile it with --shape";
    }
    throw InvalidUse(reason.empty()
                         ? "the model was not compiled for these shapes"
                         : reason);
  }

  Commons &commons;
  std::vector<std::shared_ptr<const Executable>> fixed;
  std::deque<Binder> binders;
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
      auto segment = std::make_unique<LinkedSegment>(commons);
      for (LinkedProgram &linked : programs) {
        std::vector ownKernels(kernels,
                               kernels + linked.program.kernels.size());
        kernels += ownKernels.size();
        std::vector<WeightData> ownWeights;
        ownWeights.reserve(linked.weights.size());
        for (size_t index : linked.weights)
          ownWeights.push_back(weights[index]);
        segment->add(std::move(linked), std::move(ownKernels),
                     std::move(ownWeights));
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
    try {
      function->run(pointers, results);
    } catch (const InvalidUse &error) {
      std::vector<NamedView> open;
      for (size_t i = 0; i < arguments.size(); ++i)
        if (const PortSpec &port = getSignature().inputs[i]; !port.isStatic())
          open.push_back({port.name, arguments[i].view()});
      throw InvalidUse(error.what() + describeShapes(open));
    }
  }

  void resetVariables() override { function->resetVariables(); }

  FileContent file;
  Commons commons;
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
