#ifndef MPS_RUNTIME_CORE_EXECUTABLE_H
#define MPS_RUNTIME_CORE_EXECUTABLE_H

#include "kernels/Primitive/Bands.h"
#include "runtime/Core/Program.h"
#include "runtime/Core/Workspace.h"

#include <chrono>
#include <unordered_map>

namespace mps {

struct WeightData {
  std::span<const char> bytes;
  /// The bytes map a file, so their pages can be dropped once packed.
  bool isMapped = false;
};

/// What executables have prepared, for as long as one of them holds it.
struct PreparedPool {
  std::unordered_map<std::string, std::weak_ptr<Buffer>> constants;
  std::unordered_map<std::string, std::weak_ptr<PackedInputs>> packedInputs;
};

/// Equal keys stand for equal bytes, and what has an empty key is not shared.
struct SharingKeys {
  std::vector<std::string> constants;
  /// For each primitive, the key of the inputs that it packs.
  std::vector<std::string> packings;

  MPS_FIELDS(constants, packings)
};

/// Lets an executable take from a pool what others have prepared.
struct Sharing {
  PreparedPool &pool;
  SharingKeys keys;
};

/// A program that is ready to run. Failures are thrown as standard exceptions.
class Executable {
public:
  using Clock = std::chrono::steady_clock;

  /// Runs the `prepare` phase. The kernels and weights must outlive this.
  Executable(Program program, std::vector<KernelFunction> kernels,
             std::vector<WeightData> weights, const Sharing *sharing = nullptr);

  const Program &getProgram() const { return program; }
  const Primitive &getPrimitive(size_t index) const {
    return *primitives[index];
  }

  /// How many steps of `run` go band by band from this one on, or 0.
  size_t getChainLength(size_t step) const {
    return chains[step] ? chains[step]->getLength() : 0;
  }

  /// About how much of what was prepared no other executable holds.
  size_t getPrivateBytes() const;

  /// As Runnable::run. It allocates nothing once `results` fit and the
  /// workspace has grown. If given, `times` gets the time at the start and
  /// after each step.
  void run(std::span<Tensor *const> arguments, std::vector<Tensor> &results,
           Workspace &workspace,
           std::vector<Clock::time_point> *times = nullptr) const;

private:
  struct Frame {
    std::span<Tensor *const> arguments;
    std::span<Tensor> results;
    Workspace &workspace;
    std::vector<Clock::time_point> *times = nullptr;
  };

  Workspace::Needs getNeeds(const Phase &phase) const;
  void findChains();
  void prepare(const Sharing *sharing);
  std::vector<const Step *> takeShared(const Sharing &sharing);
  std::string getPackingKey(size_t primitive, const Sharing &sharing) const;
  bool adoptPackedInputs(size_t primitive, const Sharing &sharing);
  void offerPackedInputs(size_t primitive, const Sharing &sharing);
  void *resolve(const Address &address, const Frame &frame) const;
  void runChain(size_t firstStep, const Frame &frame) const;
  void execute(const Step &step, const Frame &frame) const;

  Program program;
  std::vector<KernelFunction> kernels;
  std::vector<WeightData> weights;
  std::vector<std::unique_ptr<Primitive>> primitives;
  /// For each primitive, null unless it shares them.
  std::vector<std::shared_ptr<PackedInputs>> packedInputs;
  std::vector<std::shared_ptr<Buffer>> constants;
  /// For each step of `run`, the chain that starts there, if one does.
  std::vector<std::unique_ptr<BandChain>> chains;
  Workspace::Needs runNeeds;
};

} // namespace mps

#endif // MPS_RUNTIME_CORE_EXECUTABLE_H
