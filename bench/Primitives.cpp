// Times the primitives on the shapes of real models, as they run by default and
// by oneDNN alone.

#include "bench/Benchmarks.h"
#include "bench/Cases.h"
#include "kernels/Primitive/Primitive.h"
#include "kernels/Registry/Registry.h"

using namespace mps;

static void timePrimitive(benchmark::State &state, const PrimitiveSpec &spec,
                          bool usesOneDnn) {
  std::vector<Buffer> buffers;
  std::vector<void *> packed, live;
  size_t byteCount = 0;
  for (const ContractionInput &operand : bench::getOperands(spec)) {
    void *data = buffers.emplace_back(bench::makeOperand(operand)).data();
    packed.push_back(operand.isPacked ? data : nullptr);
    live.push_back(operand.isPacked ? nullptr : data);
    byteCount += operand.getByteCount();
  }
  setenv("MPS_KERNELS", usesOneDnn ? "onednn" : "", /*replace=*/1);
  std::unique_ptr<Primitive> primitive = createPrimitive(spec);
  unsetenv("MPS_KERNELS");
  primitive->pack(packed);
  Buffer scratch(primitive->getScratchBytes());

  // The first run pays for the scratch's page faults.
  primitive->run(live, scratch.data());
  while (state.KeepRunning())
    primitive->run(live, scratch.data());

  if (const Contraction *contraction = getContraction(spec);
      contraction && contraction->coding.bits == 4)
    byteCount -= contraction->weights.getByteCount() / 2;
  state.SetLabel(primitive->describe());
  state.SetBytesProcessed(state.iterations() * byteCount);
  if (primitive->getFlopCount() != 0)
    state.counters["flops"] = {static_cast<double>(primitive->getFlopCount()),
                               benchmark::Counter::kIsIterationInvariantRate};
}

void mps::bench::registerPrimitives() {
  for (const auto &[name, spec] : getPrimitiveCases()) {
    add(name + "/default", timePrimitive, spec, /*usesOneDnn=*/false);
    const Contraction *contraction = getContraction(spec);
    if (!contraction || !contraction->coding ||
        contraction->coding.kind == WeightCoding::Kind::Integer)
      add(name + "/onednn", timePrimitive, spec, /*usesOneDnn=*/true);
  }
}
