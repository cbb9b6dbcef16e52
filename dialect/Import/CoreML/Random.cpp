#include "dialect/Import/CoreML/Call.h"
#include "dialect/Import/Draws.h"

using namespace mlir;

namespace mps::coreml {

/// An op with no seed takes its place in the model for one.
static Term draw(Call &call, StringRef mnemonic, Term shape) {
  call.builder.warn(
      "random numbers have Core ML's distribution, but are not those of "
      "a device");
  int64_t seed = call.getInt("seed", -1);
  return importer::draw(
      call.builder, mnemonic, shape,
      static_cast<int32_t>(seed == -1 ? call.getOrdinal() : seed), seed != -1);
}

static Terms convertUniform(Call &call) {
  Type type = call.getResultType().getElementType();
  return scaleUniform(draw(call, "random_uniform", call.input("shape")),
                      call.builder.scalar(call.getNumber("low", 0), type),
                      call.builder.scalar(call.getNumber("high", 1), type));
}

static Terms convertCategorical(Call &call) {
  Term x = call.input().toF32();
  if (call.getChoice("mode", {"logits", "probs"}) == "logits")
    x = x.softmax(-1);
  Term shape = call.builder.ints({x.dims(0, -1), call.getCount("size")});
  return pickClasses(x, draw(call, "random_uniform", shape))
      .cast(call.getResultType().getElementType());
}

void addRandom(ConversionTable &table) {
  table["random_bernoulli"] = [](Call &call) {
    return (draw(call, "random_uniform", call.input("shape")) <
            call.getNumber("prob", 0.5))
        .toF32();
  };
  table["random_categorical"] = convertCategorical;
  table["random_normal"] = [](Call &call) {
    return draw(call, "random_normal", call.input("shape")) *
               call.getNumber("stddev", 1) +
           call.getNumber("mean", 0);
  };
  table["random_uniform"] = convertUniform;
}

} // namespace mps::coreml
