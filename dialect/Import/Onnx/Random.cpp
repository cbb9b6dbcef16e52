// ONNX gives the distributions, and leaves the generator open.

#include "dialect/Import/Draws.h"
#include "dialect/Import/Onnx/Scope.h"

using namespace mlir;

namespace mps::onnx {

/// A node with no seed takes its place in the model for one.
static Term draw(Node &node, StringRef mnemonic, Term shape,
                 std::optional<int32_t> seed) {
  Source &source = node.getSource();
  source.builder.warn("random numbers have ONNX's distributions, but are not "
                      "those of another runtime");
  return importer::draw(node.builder, mnemonic, shape,
                        seed.value_or(source.nodeCount), seed.has_value());
}

static Term draw(Node &node, StringRef mnemonic, Term shape) {
  return draw(node, mnemonic, shape,
              node.has("seed")
                  ? std::optional(std::bit_cast<int32_t>(node.getFloat("seed")))
                  : std::nullopt);
}

static Term drawNormal(Node &node, Term shape, Type type) {
  require(isa<FloatType>(type), "needs a float type");
  Term standard = draw(node, "random_normal", shape).cast(getWideType(type));
  return (standard * node.getFloat("scale", 1) + node.getFloat("mean", 0))
      .cast(type);
}

static Term drawUniform(Node &node, Term shape, Type type) {
  require(isa<FloatType>(type), "needs a float type");
  return scaleUniform(draw(node, "random_uniform", shape),
                      node.builder.scalar(node.getFloat("low", 0), type),
                      node.builder.scalar(node.getFloat("high", 1), type));
}

static Terms convertMultinomial(Node &node) {
  Term logits = node.input(0).ofRank(2).widen();
  Term shape =
      node.builder.ints({logits.dim(0), node.getCount("sample_size", 1)});
  return pickClasses(logits.softmax(1), draw(node, "random_uniform", shape))
      .cast(node.getType("dtype", getSi32(node.builder.getContext())));
}

static Terms convertDropout(Node &node) {
  GraphBuilder &builder = node.builder;
  Term x = node.input(0), ratio = node.optional(1),
       isTraining = node.optional(2);
  for (StringRef name : {"seed", "ratio"})
    node.ignore(name);
  if (node.opset < 7 && !node.getFlag("is_test"))
    refuse("the training mode of an old opset");
  Type maskType = node.opset < 10 ? x.type() : builder.getI1Type();
  if (!isTraining || isTraining.getIntegers() == Shape{0} ||
      (ratio && ratio.getFloats() == SmallVector<double>{0}))
    return {x, builder.scalar(1, maskType).broadcast(x.dims())};
  Term wide = x.widen();
  ratio =
      select(isTraining, ratio ? ratio.castLike(wide) : wide.constant(0.5), 0);
  Term unit =
      draw(node, "random_uniform", x.dims(),
           node.has("seed") ? std::optional<int32_t>(node.getInt("seed"))
                            : std::nullopt);
  Term stays = unit.castLike(wide) >= ratio;
  return {(wide * stays.castLike(wide) / (1 - ratio)).castLike(x), stays};
}

void addRandom(ConversionTable &table) {
  table["Bernoulli"] = [](Node &node) {
    Term p = node.input(0).widen();
    return (draw(node, "random_uniform", p.dims()).castLike(p) < p)
        .cast(node.getType("dtype", node.input(0).type()));
  };
  table["Dropout"] = convertDropout;
  table["Multinomial"] = convertMultinomial;
  for (auto [name, sample] : {std::pair("RandomNormal", &drawNormal),
                              {"RandomUniform", &drawUniform}}) {
    table[name] = [sample](Node &node) {
      require(node.has("shape"), "needs a shape");
      return sample(node, node.builder.ints(node.getInts("shape")),
                    node.getType("dtype", node.builder.getF32Type()));
    };
    table[std::string(name) + "Like"] = [sample](Node &node) {
      return sample(node, node.input(0).dims(),
                    node.getType("dtype", node.input(0).type()));
    };
  }
}

} // namespace mps::onnx
