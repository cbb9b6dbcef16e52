#include "dialect/IR/StructureOps.h"
#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

/// Each op has a variable for its generator, so that every run draws anew. An
/// op with no seed takes its place in the model for one.
static Term draw(Call &call, StringRef mnemonic, Term shape) {
  call.warn("random numbers have Core ML's distribution, but are not those of "
            "a device");
  ImportBuilder &builder = call.builder;
  int64_t seed = call.getInt("seed", -1);
  auto key = static_cast<int32_t>(seed == -1 ? call.getOrdinal() : seed);
  Type word = getSi32(builder.getContext());
  auto start =
      DenseElementsAttr::get(RankedTensorType::get(7, word),
                             ArrayRef<int32_t>{1, 0, 0, 0, 0, key, seed == -1});
  Term state = builder.get(VariableOp::create(builder, start.getType(), start));
  Terms drawn = builder.emit(
      mnemonic, {state.apply("read_variable"), shape.ofRank(1), {}, {}},
      builder.getNamedAttr("dtype", TypeAttr::get(builder.getF32Type())),
      {builder.getF32Type(), word});
  drawn[1].getValue().setType(start.getType());
  builder.emit("assign_variable", {state, drawn[1]}, {}, {});
  return drawn[0].hasRank() ? drawn[0] : drawn[0].reshape({shape});
}

static Terms convertUniform(Call &call) {
  double low = call.getNumber("low", 0), high = call.getNumber("high", 1);
  Term x =
      (draw(call, "random_uniform", call.input("shape")) * (high - low) + low)
          .cast(call.getResultType().getElementType());
  // Rounding may reach the end, which is excluded.
  return select(x < high, x, low);
}

/// Counts the classes whose running total lies below a uniform share of all.
static Terms convertCategorical(Call &call) {
  Term x = call.input().toF32();
  if (call.getChoice("mode", {"logits", "probs"}) == "logits")
    x = x.softmax(-1);
  Term totals = x.apply("cumulative_sum", call.builder.ints(-1));
  Term shape = call.builder.ints({x.dims(0, -1), call.getCount("size")});
  Term points =
      draw(call, "random_uniform", shape) * totals.slice(-1, -1, INT64_MAX);
  return (totals.slice(-1, 0, -1).unsqueeze(-2) <= points.unsqueeze(-1))
      .toF32()
      .sum(-1)
      .squeeze(-1)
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
