#include "dialect/Import/CoreML/Defaults.h"

#include "dialect/IR/Signature.h"
#include "dialect/Import/CoreML/Constants.h"
#include "dialect/Import/CoreML/Kinds.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/APSInt.h"

using namespace mlir;

namespace mps::coreml {

/// The field need not be that of the array's own type. With none it is 0.
static Attribute getElement(const FeatureProto::Array &array, Type type) {
  double number = array.default_int();
  if (array.has_default_float())
    number = array.default_float();
  if (array.has_default_double())
    number = array.default_double();
  if (isa<FloatType>(type))
    return FloatAttr::get(type, number);
  APSInt integer(getBitWidth(type), !type.isSignedInteger());
  bool isExact = false;
  APFloat(number).convertToInteger(integer, APFloat::rmTowardZero, &isExact);
  return IntegerAttr::get(type, integer);
}

static SplatElementsAttr getDefault(const FeatureProto::Array &array,
                                    const Port &port) {
  auto type = cast<TensorType>(port.type);
  // Core ML describes a scalar as a vector of one element.
  if (!type.hasStaticShape()) {
    Shape shape(array.shape().begin(), array.shape().end());
    require(llvm::all_of(shape, [](int64_t extent) { return extent >= 0; }) &&
                (!type.hasRank() ||
                 succeeded(verifyCompatibleShape(type.getShape(), shape))),
            "the default of the input '" + port.name + "' does not fit it");
    checkLimits(shape);
    type = type.clone(shape);
  }
  return dyn_cast<SplatElementsAttr>(
      DenseElementsAttr::get(type, getElement(array, type.getElementType())));
}

/// A threshold of suppression that is left out is the model's own.
static void findThresholds(const ModelProto &model,
                           llvm::StringMap<double> &thresholds) {
  if (const SuppressionProto &proto = model.suppression();
      model.has_suppression()) {
    thresholds[proto.overlap_limit_input()] = proto.overlap_limit();
    thresholds[proto.least_score_input()] = proto.least_score();
  }
  for (const ModelProto &stage : getStages(model))
    findThresholds(stage, thresholds);
}

void addDefaults(FunctionOpInterface function, const ModelProto &model,
                 StringRef name) {
  llvm::StringMap<double> thresholds;
  findThresholds(model, thresholds);
  llvm::StringMap<FeatureProto::Array> optional;
  for (const FeatureProto &feature : *Interface(model, name).inputs) {
    if (feature.type().is_optional() && feature.type().has_array())
      optional[feature.name()] = feature.type().array();
    if (auto found = thresholds.find(feature.name()); found != thresholds.end())
      optional[feature.name()].set_default_double(found->second);
  }
  Signature signature = getSignature(function);
  for (auto [index, port] : llvm::enumerate(signature.arguments))
    if (auto found = optional.find(port.name); found != optional.end())
      if (SplatElementsAttr value = getDefault(found->second, port))
        setDefault(function, index, value);
}

} // namespace mps::coreml
