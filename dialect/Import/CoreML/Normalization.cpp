#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

/// `x`, in f32 if a parameter is of another type.
static Term getOperand(Call &call) {
  for (StringRef name : {"gamma", "beta", "mean", "variance"})
    if (call.has(name) && call.input(name).type() != call.input().type())
      return call.input().widen();
  return call.input();
}

static NamedAttribute getEpsilon(Call &call) {
  return call.builder.real("epsilon", call.getNumber("epsilon", 1e-5));
}

static Term getPerChannel(Call &call, StringRef name, Term x,
                          std::optional<double> fallback = {}) {
  return fallback && !call.has(name) ? x.constant(*fallback)
                                     : call.inputLike(name, x).along(1, x);
}

static Terms convertBatchNorm(Call &call) {
  Term x = getOperand(call);
  return x.apply(
      "normalization",
      {getPerChannel(call, "mean", x), getPerChannel(call, "variance", x),
       getPerChannel(call, "gamma", x, 1), getPerChannel(call, "beta", x, 0)},
      getEpsilon(call));
}

static Terms convertInstanceNorm(Call &call) {
  Term x = getOperand(call);
  return x.apply("instance_norm",
                 {call.builder.ints(axesBetween(2, x.rank())),
                  getPerChannel(call, "gamma", x, 1),
                  getPerChannel(call, "beta", x, 0)},
                 getEpsilon(call));
}

static Terms convertLayerNorm(Call &call) {
  Term x = getOperand(call);
  Shape axes = call.getInts("axes", axesBetween(0, x.rank()));
  if (axes.empty())
    refuse("a norm over no axes");
  for (int64_t &axis : axes)
    axis = x.normalize(axis);
  // The parameters have only the normalised axes.
  int64_t first = *llvm::min_element(axes);
  Shape others;
  for (int64_t axis = first; axis < x.rank(); ++axis)
    if (!llvm::is_contained(axes, axis))
      others.push_back(axis - first);
  auto read = [&](StringRef name, double fallback) {
    return call.has(name) ? call.inputLike(name, x).unsqueeze(others)
                          : x.constant(fallback);
  };
  return x.apply("layer_norm",
                 {call.builder.ints(axes), read("gamma", 1), read("beta", 0)},
                 getEpsilon(call));
}

static Terms convertLocalResponseNorm(Call &call) {
  Term x = call.input().widen();
  // coremltools' tests take rank 3 for one image, with its channels first. The
  // op's definition says otherwise.
  Shape batch(x.rank() == 3 ? 1 : 0, 0);
  // An even window lies as in PyTorch, with which those tests compare it.
  int64_t size = call.getCount("size");
  return normalizeLocally(x.unsqueeze(batch), size, size / 2,
                          call.getNumber("alpha", 1e-4),
                          call.getNumber("beta", 0.75), call.getNumber("k", 1))
      .squeeze(batch);
}

void addNormalization(ConversionTable &table) {
  table["batch_norm"] = convertBatchNorm;
  table["instance_norm"] = convertInstanceNorm;
  table["l2_norm"] = [](Call &call) {
    Term x = call.input().ofRank(3, maxRank).widen();
    return x / ((x * x).sum({-3, -2, -1}) + call.getNumber("epsilon", 1e-6))
                   .apply("square_root");
  };
  table["layer_norm"] = convertLayerNorm;
  table["local_response_norm"] = convertLocalResponseNorm;
}

} // namespace mps::coreml
