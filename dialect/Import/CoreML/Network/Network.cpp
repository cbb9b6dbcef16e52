#include "dialect/Import/CoreML/Network/Network.h"

#include "dialect/Import/CoreML/Kinds.h"
#include "dialect/Import/CoreML/Network/Layer.h"
#include "dialect/Import/CoreML/Network/Walk.h"

using namespace mlir;

namespace mps::coreml {

/// To [sequence, batch, channels, height, width].
static Term mapToRank5(Term x) {
  if (x.ofRank(1, 5).rank() < 3)
    x = x.unsqueeze({x.rank(), x.rank() + 1});
  return x.unsqueeze(axesBetween(0, 5 - x.rank()));
}

/// The declared shape if it fits, and else what is left of the five axes.
static Term mapFromRank5(Term x, TensorType declared) {
  if (!declared.hasRank() || !x.hasRank() || x.rank() != 5)
    return x;
  if (declared.hasStaticShape() &&
      multiplyExtents(x.shape()) == declared.getNumElements())
    return x.reshape(declared.getShape());
  Shape dropped = declared.getRank() == 1 ? Shape{0, 1, 3, 4} : Shape{0, 1};
  bool fits =
      llvm::is_contained({1, 3}, declared.getRank()) &&
      llvm::all_of(dropped, [&](int64_t axis) { return x.extent(axis) == 1; });
  return fits ? x.squeeze(dropped) : x;
}

static Term preprocess(Source &source, Term image, StringRef colors,
                       const NetworkProto::Preprocessing &step) {
  if (step.has_mean())
    return image -
           Layer::readWeights(source, step.mean(),
                              {image.staticExtent(1), image.staticExtent(2),
                               image.staticExtent(3)});
  if (!step.has_scaler())
    return image;
  const NetworkProto::Scaler &scaler = step.scaler();
  SmallVector<float> biases = {scaler.red(), scaler.green(), scaler.blue()};
  if (colors == "BGR")
    std::ranges::reverse(biases);
  else if (colors != "RGB")
    biases = {scaler.gray()};
  auto type = RankedTensorType::get({std::ssize(biases), 1, 1}, image.type());
  return image * scaler.scale() +
         source.builder.constant(
             DenseElementsAttr::get(type, ArrayRef(biases)));
}

static Term mapInput(Source &source, const NetworkProto &network,
                     const FeatureProto &input, Term x) {
  if (!input.type().has_image()) {
    x = x.hasRank() && x.rank() == 0 ? x.reshape(1) : x;
    return network.keeps_array_ranks() ? x : mapToRank5(x);
  }
  x = x.ofRank(4);
  for (const NetworkProto::Preprocessing &step : network.preprocessing())
    if (step.input().empty() || step.input() == input.name())
      x = preprocess(source, x, getColors(input.type().image()), step);
  return network.has_images_of_rank_4() ? x : x.unsqueeze(0);
}

/// A classifier's are the blob that it names, or else its last layer's.
static Term getScores(const NetworkProto &network, const NamedTerms &blobs) {
  StringRef name = network.scores_name();
  if (name.empty() && !network.layers().empty() &&
      !network.layers().rbegin()->outputs().empty())
    name = network.layers().rbegin()->outputs(0);
  return getNamed(blobs, name)
      .reshape(network.string_labels().values_size() +
               network.integer_labels().values_size());
}

void convertNetwork(Source &source, const ModelProto &model,
                    NamedTerms &values) {
  ImportBuilder &builder = source.builder;
  const NetworkProto &network = *findNetwork(model);
  Interface interface(model, "main");
  NamedTerms blobs;
  for (const FeatureProto &input : *interface.inputs)
    convertNamed(builder, "input", input.name(), [&] {
      Term x = fitRank(getNamed(values, input.name()),
                       interface.getType(input, builder));
      blobs[input.name()] = mapInput(source, network, input, x.toF32());
    });
  convertLayers(source, network, blobs);

  auto mapOutput = [&](const FeatureProto &output) {
    if (model.has_classifier() && interface.isLabel(output))
      return getScores(network, blobs)
          .apply("reduction_argmax", builder.ints(0));
    if (model.has_classifier() && output.type().has_dictionary())
      return getScores(network, blobs);
    Term x = getNamed(blobs, output.name());
    TensorType declared = interface.getType(output, builder);
    if (output.type().has_image())
      return x.reshape(
          {1, declared.getDimSize(1), x.ofRank(2, maxRank).dims(-2)});
    if (!output.type().has_array())
      return x.reshape({});
    return network.keeps_array_ranks() ? x : mapFromRank5(x, declared);
  };
  for (const FeatureProto &output : *interface.outputs)
    convertNamed(builder, "output", output.name(),
                 [&] { values[output.name()] = mapOutput(output); });
}

} // namespace mps::coreml
