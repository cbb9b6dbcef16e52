#include "dialect/Import/CoreML/Defaults.h"

#include "dialect/IR/Signature.h"
#include "dialect/Import/CoreML/Constants.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/APSInt.h"

using namespace mlir;

namespace mps::coreml {

const Features &getInputFeatures(const ModelProto &model, StringRef function) {
  for (const ModelProto::Function &entry : model.description().functions())
    if (entry.name() == function)
      return entry.inputs();
  return model.description().inputs();
}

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

void addDefaults(FunctionOpInterface function, const Features &features) {
  llvm::StringMap<const FeatureProto::Array *> optional;
  for (const FeatureProto &feature : features)
    if (feature.type().is_optional() && feature.type().has_array())
      optional[feature.name()] = &feature.type().array();
  Signature signature = getSignature(function);
  for (auto [index, port] : llvm::enumerate(signature.arguments))
    if (const FeatureProto::Array *array = optional.lookup(port.name))
      if (SplatElementsAttr value = getDefault(*array, port))
        setDefault(function, index, value);
}

} // namespace mps::coreml
