// What the tools call to run a graph.

#ifndef MPS_LOWERING_DRIVER_ENGINE_H
#define MPS_LOWERING_DRIVER_ENGINE_H

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "runtime/Io/Tensor.h"
#include "llvm/Support/Error.h"

namespace mps {

class Profile;
struct JitStore;

enum class Precision : uint8_t {
  /// Every op's result is rounded to its declared type.
  Declared,
  /// f16 and bf16 results, outputs and state are carried as f32.
  Wide,
};

struct EngineOptions {
  Precision precision = Precision::Declared;
  /// Told what is about to be done, such as "compiling" or "packing weights".
  std::function<void(llvm::StringRef)> reportProgress;

  // The reference engine ignores the rest.

  /// An LLVM CPU name to compile for. Empty for all that this host has.
  std::string cpu;
  /// The results have the same bits on any CPU and at any thread count.
  bool isDeterministic = false;
  /// Even the first shapes get the code for any size, which saves a compile.
  bool compilesForAnySize = false;
  /// Compiled code is kept on disk, for other processes too.
  bool usesDiskCache = false;
  /// If given, each step of each run is timed into it.
  Profile *profile = nullptr;
  /// Engines with one store share kernels, packed weights, working memory and
  /// SetupTimes. They must be of one model, and for one CPU and mode.
  std::shared_ptr<JitStore> store;
};

std::shared_ptr<JitStore> createJitStore();

/// The time that all calls of Engine::run have spent before computing.
struct SetupTimes {
  double compileMs = 0;
  double prepareMs = 0;
  /// How many compiled forms came from the disk cache.
  uint64_t cacheHits = 0;
  uint64_t compileCount = 0;
  /// How often code for any size was fitted to new shapes.
  uint64_t bindingCount = 0;
};

class Engine {
public:
  virtual ~Engine() = default;

  /// Runs the function on one tensor for each of its arguments. State is
  /// updated in place. In wide precision an f16 or bf16 argument may be given
  /// as f32, and one that is state must be. `results` is resized, and tensors
  /// in it that already fit are reused.
  virtual llvm::Error run(llvm::MutableArrayRef<Tensor> arguments,
                          std::vector<Tensor> &results) = 0;

  /// Gives each mps.variable its first value again.
  virtual void resetVariables() {}

  virtual SetupTimes getSetupTimes() const = 0;
};

/// Fails unless EngineOptions::cpu can be `cpu` on this host.
llvm::Error checkRunnableCpu(llvm::StringRef cpu);

/// An engine that compiles `function` for the first shapes that it meets, and
/// for any size once they change.
/// The function is left as it is, and must outlive the engine. Threads
/// may run it at once, if nothing else uses the function's context.
std::unique_ptr<Engine> createJitEngine(mlir::FunctionOpInterface function,
                                        EngineOptions options);

/// An engine that interprets `function` in f64. It is slow, and independent.
std::unique_ptr<Engine>
createReferenceEngine(mlir::FunctionOpInterface function,
                      EngineOptions options);

} // namespace mps

#endif // MPS_LOWERING_DRIVER_ENGINE_H
