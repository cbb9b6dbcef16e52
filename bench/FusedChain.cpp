// Times elementwise ops that the compiler fuses into one kernel.

#include "dialect/Model/Registration.h"
#include "lowering/Engine.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/FormatVariadic.h"

#include <benchmark/benchmark.h>

using namespace mlir;

/// A gated activation with a residual: swish(x * y + x) * y + x.
static constexpr const char *chain = R"mlir(
func.func @main(%x: {0}, %y: {0}) -> {0} {{
  %0 = "mps.multiply"(%x, %y) : ({0}, {0}) -> {0}
  %1 = "mps.add"(%0, %x) : ({0}, {0}) -> {0}
  %2 = "mps.swish"(%1) : ({0}) -> {0}
  %3 = "mps.multiply"(%2, %y) : ({0}, {0}) -> {0}
  %4 = "mps.add"(%3, %x) : ({0}, {0}) -> {0}
  return %4 : {0}
})mlir";

/// Values from -2 to 2.
static mps::Tensor makeRamp(const mps::TensorSpec &spec, FloatType type) {
  mps::Tensor tensor(spec);
  size_t width = mps::getByteWidth(spec.type);
  for (size_t i = 0, count = spec.getElementCount(); i < count; ++i) {
    APFloat value(static_cast<double>(i % 1001) / 250 - 2);
    bool isInexact = false;
    value.convert(type.getFloatSemantics(), APFloat::rmNearestTiesToEven,
                  &isInexact);
    llvm::StoreIntToMemory(
        value.bitcastToAPInt(),
        reinterpret_cast<uint8_t *>(tensor.data() + i * width), width);
  }
  return tensor;
}

static void fusedChain(benchmark::State &state, mps::ElementType elementType) {
  mps::TensorSpec spec{elementType, {state.range(0)}};
  DialectRegistry registry;
  mps::registerMPSDialect(registry);
  MLIRContext context(registry);
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(
      llvm::formatv(chain, "tensor<" + spec.str() + ">").str(), &context);
  if (!module) {
    state.SkipWithError("the chain does not parse");
    return;
  }
  auto function = cast<FunctionOpInterface>(module->getBody()->front());
  auto type = cast<FloatType>(
      cast<TensorType>(function.getResultTypes()[0]).getElementType());

  std::vector<mps::Tensor> arguments, results;
  arguments.push_back(makeRamp(spec, type));
  arguments.push_back(arguments.front().clone());
  std::unique_ptr<mps::Engine> engine = mps::createJitEngine(function, {});
  auto run = [&] {
    if (llvm::Error error = engine->run(arguments, results))
      state.SkipWithError(toString(std::move(error)).c_str());
  };

  // The first run compiles.
  run();
  while (state.KeepRunning())
    run();
  state.SetBytesProcessed(state.iterations() * 3 * spec.getByteCount());
  state.counters["compile_ms"] = engine->getSetupTimes().compileMs;
}

/// One size that stays in the caches, and one that does not.
static void useSizes(benchmark::internal::Benchmark *benchmark) {
  benchmark->UseRealTime()->Unit(benchmark::kMillisecond);
  benchmark->ArgName("elements")->Arg(1 << 16)->Arg(1 << 24);
}

BENCHMARK_CAPTURE(fusedChain, f32, mps::ElementType::F32)->Apply(useSizes);
BENCHMARK_CAPTURE(fusedChain, f16, mps::ElementType::F16)->Apply(useSizes);
