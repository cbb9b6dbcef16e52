// Times small graphs through the compiler. In their text, {0} is the type of
// every argument and {1} its element type.

#include "bench/Benchmarks.h"

#include "dialect/Formats/Registration.h"
#include "lowering/Driver/Arguments.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/FormatVariadic.h"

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

static constexpr const char *layerNorm = R"mlir(
func.func @main(%x: {0}) -> {0} {{
  %axes = "mps.constant"() <{{value = dense<1> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %c = "mps.constant"() <{{value = dense<0.5> : tensor<1024x{1}>}> : () -> tensor<1024x{1}>
  %0 = "mps.layer_norm"(%x, %axes, %c, %c) : ({0}, tensor<1xsi32>, tensor<1024x{1}>, tensor<1024x{1}>) -> {0}
  return %0 : {0}
})mlir";

/// As Apple's tools spell it.
static constexpr const char *rmsNorm = R"mlir(
func.func @main(%x: {0}) -> {0} {{
  %axes = "mps.constant"() <{{value = dense<1> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %0 = "mps.cast"(%x) <{{resultElementType = f32}> : ({0}) -> tensor<?x?xf32>
  %1 = "mps.square"(%0) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %2 = "mps.reduction_mean"(%1, %axes) <{{keep_dims}> : (tensor<?x?xf32>, tensor<1xsi32>) -> tensor<?x1xf32>
  %3 = "mps.reciprocal_square_root"(%2) : (tensor<?x1xf32>) -> tensor<?x1xf32>
  %4 = "mps.multiply"(%0, %3) : (tensor<?x?xf32>, tensor<?x1xf32>) -> tensor<?x?xf32>
  %5 = "mps.cast"(%4) <{{resultElementType = {1}}> : (tensor<?x?xf32>) -> {0}
  return %5 : {0}
})mlir";

static constexpr const char *transpose = R"mlir(
func.func @main(%x: {0}) -> tensor<?x?x{1}> {{
  %order = "mps.constant"() <{{value = dense<[1, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %0 = "mps.permute"(%x, %order) : ({0}, tensor<2xsi32>) -> tensor<?x?x{1}>
  return %0 : tensor<?x?x{1}>
})mlir";

static constexpr const char *attention = R"mlir(
func.func @main(%q: {0}, %k: {0}, %v: {0}) -> {0} {{
  %0 = "mps.sdpa"(%q, %k, %v) : ({0}, {0}, {0}) -> {0}
  return %0 : {0}
})mlir";

/// Values from -2 to 2.
static mps::Tensor makeRamp(const mps::TensorSpec &spec, FloatType type) {
  constexpr size_t period = 1001;
  mps::Tensor tensor(spec);
  size_t width = mps::getByteWidth(spec.type);
  for (size_t i = 0, count = spec.getElementCount(); i < count; ++i) {
    std::byte *element = tensor.data() + i * width;
    if (i >= period) {
      std::memcpy(element, element - period * width, width);
      continue;
    }
    APFloat value(static_cast<double>(i) / 250 - 2);
    bool isInexact = false;
    value.convert(type.getFloatSemantics(), APFloat::rmNearestTiesToEven,
                  &isInexact);
    llvm::StoreIntToMemory(value.bitcastToAPInt(),
                           reinterpret_cast<uint8_t *>(element), width);
  }
  return tensor;
}

static void timeGraph(benchmark::State &state, const char *text,
                      StringRef shape, int argumentCount) {
  DialectRegistry registry;
  mps::registerMPSDialect(registry);
  MLIRContext context(registry);
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(
      llvm::formatv(/*Validate=*/false, text, "tensor<" + shape.str() + ">",
                    shape.rsplit('x').second)
          .str(),
      &context);
  if (!module) {
    state.SkipWithError("the graph does not parse");
    return;
  }
  auto function = cast<FunctionOpInterface>(module->getBody()->front());
  auto type = cast<TensorType>(function.getArgumentTypes()[0]);
  mps::TensorSpec spec = mps::getTensorSpec(type);

  std::vector<mps::Tensor> arguments, results;
  arguments.push_back(makeRamp(spec, cast<FloatType>(type.getElementType())));
  while (std::ssize(arguments) < argumentCount)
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
  state.SetBytesProcessed(state.iterations() * (argumentCount + 1) *
                          spec.getByteCount());
  state.counters["compile_ms"] = engine->getSetupTimes().compileMs;
}

void mps::bench::registerGraphs() {
  // The tensors of all but the first are far larger than the caches.
  add("chain/f32/cached", timeGraph, chain, "64x1024xf32", 2);
  add("chain/f32", timeGraph, chain, "8192x4096xf32", 2);
  add("chain/f16", timeGraph, chain, "16384x4096xf16", 2);
  add("layer_norm/f32", timeGraph, layerNorm, "32768x1024xf32", 1);
  add("rms_norm/f32", timeGraph, rmsNorm, "32768x1024xf32", 1);
  add("rms_norm/f16", timeGraph, rmsNorm, "65536x1024xf16", 1);
  add("transpose/f32", timeGraph, transpose, "6000x6000xf32", 1);
  add("transpose/f32/power_of_two", timeGraph, transpose, "8192x4096xf32", 1);
  add("transpose/f16", timeGraph, transpose, "8000x8000xf16", 1);
  add("attention/12x128x64", timeGraph, attention, "12x128x64xf32", 3);
  add("attention/12x1024x64", timeGraph, attention, "12x1024x64xf32", 3);
}
