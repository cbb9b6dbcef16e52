#include "dialect/Import/CoreML/Features.h"

#include "dialect/IR/Signature.h"
#include "dialect/Import/CoreML/Constants.h"
#include "dialect/Import/CoreML/Kinds.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mps::coreml {

Term getNamed(const NamedTerms &values, StringRef name) {
  Term value = values.lookup(name);
  require(static_cast<bool>(value), "nothing gives '" + name + "'");
  return value;
}

Interface::Interface(const ModelProto &model, StringRef function)
    : inputs(&model.description().inputs()),
      outputs(&model.description().outputs()),
      labelName(model.description().label_name()) {
  for (const ModelProto::Function &entry : model.description().functions()) {
    if (entry.name() != function)
      continue;
    inputs = &entry.inputs();
    outputs = &entry.outputs();
    labelName = entry.label_name();
  }
}

/// A regressor's prediction has that name too, but is a real number.
bool Interface::isLabel(const FeatureProto &feature) const {
  const FeatureProto::Type &type = feature.type();
  return feature.name() == labelName && !type.has_array() && !type.has_real() &&
         !type.has_image() && !type.has_dictionary();
}

StringRef getColors(const FeatureProto::Image &image) {
  constexpr std::array<StringRef, 4> names{"gray", "RGB", "BGR", "gray16"};
  int32_t code = image.colors();
  if (code % 10 != 0 || code < 10 || code > 40)
    refuse("the colour space " + Twine(code));
  return names[code / 10 - 1];
}

static StringRef getNumPyType(const FeatureProto::Array &array) {
  // The upper half tells floats from integers, and the lower is the width.
  switch (array.data_type()) {
  case 0x10010:
    return "float16";
  case 0x10040:
    return "float64";
  case 0x20008:
    return "int8";
  case 0x20020:
    return "int32";
  default:
    return "float32";
  }
}

static Type getElementType(StringRef kind, Builder &builder) {
  return llvm::StringSwitch<Type>(kind)
      .Cases({"float16", "gray16"}, builder.getF16Type())
      .Case("int8", builder.getIntegerType(8, /*isSigned=*/true))
      .Case("int32", getSi32(builder.getContext()))
      .Default(builder.getF32Type());
}

/// As Feature has them: for each choice, the bounds of every axis.
static std::vector<Shape> getShapeBounds(const FeatureProto::Type &type) {
  std::vector<Shape> choices;
  auto addShape = [&](const auto &shape) {
    Shape &bounds = choices.emplace_back();
    for (int64_t extent : shape)
      bounds.append(2, extent);
  };
  auto addRange = [&](const FeatureProto::Range &range) {
    choices.back().append({range.least(), range.greatest()});
  };
  if (const FeatureProto::Image &image = type.image(); type.has_image()) {
    int64_t channels = getColors(image).starts_with("gray") ? 1 : 3;
    if (image.has_ranges()) {
      addShape(Shape{1, channels});
      addRange(image.ranges().height());
      addRange(image.ranges().width());
    }
    for (const FeatureProto::Image::Size &size : image.listed().sizes())
      addShape(Shape{1, channels, size.height(), size.width()});
    if (choices.empty())
      addShape(Shape{1, channels, image.height(), image.width()});
    return choices;
  }
  if (type.array().ranges().axes_size() > 0)
    choices.emplace_back();
  llvm::for_each(type.array().ranges().axes(), addRange);
  for (const IntegersProto &shape : type.array().listed().shapes())
    addShape(shape.values());
  if (choices.empty() && type.array().shape_size() > 0)
    addShape(type.array().shape());
  return choices;
}

TensorType Interface::getType(const FeatureProto &feature,
                              Builder &builder) const {
  const FeatureProto::Type &type = feature.type();
  if (isLabel(feature))
    return RankedTensorType::get({}, getSi32(builder.getContext()));
  if (type.has_dictionary())
    return RankedTensorType::get(dynamic, builder.getF32Type());
  if (type.has_real())
    return RankedTensorType::get({}, builder.getF32Type());
  if (type.has_integer())
    return RankedTensorType::get({},
                                 builder.getIntegerType(64, /*isSigned=*/true));
  if (!type.has_array() && !type.has_image())
    refuse("the feature '" + feature.name() +
           "', which is a string or a sequence");

  Type element = getElementType(type.has_image() ? getColors(type.image())
                                                 : getNumPyType(type.array()),
                                builder);
  std::vector<Shape> choices = getShapeBounds(type);
  if (choices.empty() ||
      !llvm::all_equal(llvm::map_range(choices, std::mem_fn(&Shape::size))))
    return UnrankedTensorType::get(element);
  Shape shape;
  for (size_t i = 0; i < choices.front().size(); i += 2) {
    int64_t extent = choices.front()[i];
    bool isFixed =
        extent > 0 && llvm::all_of(choices, [&](const Shape &bounds) {
          return bounds[i] == extent && bounds[i + 1] == extent;
        });
    shape.push_back(isFixed ? extent : dynamic);
  }
  return getCheckedType(shape, element, "the feature '" + feature.name() + "'");
}

Term fitRank(Term x, TensorType type) {
  if (!type.hasRank() || !x.hasRank() || x.rank() == type.getRank() ||
      type.getNumDynamicDims() > 1)
    return x;
  Shape shape(type.getShape());
  llvm::replace(shape, dynamic, int64_t{-1});
  return x.reshape(shape);
}

/// The list that the op `classify` takes, as a literal or from a constant.
static const ValueProto *findClasses(const BlockProto &block) {
  llvm::StringMap<const ValueProto *> constants;
  for (const OperationProto &op : block.operations()) {
    for (const OperationProto::Attribute &attribute : op.attributes())
      if (op.type() == "const" && attribute.key() == "val" &&
          op.outputs_size() == 1)
        constants[op.outputs(0).name()] = &attribute.value();
    for (const OperationProto::Input &input : op.inputs())
      if (op.type() == "classify" && input.key() == "classes")
        for (const OperationProto::Binding &binding : input.value().bindings())
          return binding.has_value() ? &binding.value()
                                     : constants.lookup(binding.name());
  }
  return nullptr;
}

/// Those of a pipeline are its last classifier's.
static SmallVector<Attribute> getLabels(const ModelProto &model,
                                        StringRef function, Builder &builder) {
  SmallVector<Attribute> labels;
  auto add = [&](const StringsProto &names, const IntegersProto &numbers) {
    for (const std::string &name : names.values())
      labels.push_back(builder.getStringAttr(name));
    for (int64_t number : numbers.values())
      labels.push_back(builder.getI64IntegerAttr(number));
  };
  add(model.classifier().string_labels(), model.classifier().integer_labels());
  for (const ProgramProto::Entry &entry : model.program().functions())
    for (const FunctionProto::Entry &body : entry.value().bodies())
      if (entry.key() == function && body.key() == entry.value().opset())
        if (const ValueProto *classes = findClasses(body.value()))
          for (const ValueProto &label : classes->immediate().list().values()) {
            const ValueProto::Elements &one = label.immediate().tensor();
            add(one.strings(), one.has_ints() ? one.ints() : one.long_ints());
          }
  for (const ModelProto &stage : llvm::reverse(getStages(model)))
    if (labels.empty())
      labels = getLabels(stage, "main", builder);
  return labels;
}

/// Empty for an array of the port's own type.
static StringRef getKind(const Interface &interface,
                         const FeatureProto &feature, Type portType) {
  const FeatureProto::Type &type = feature.type();
  if (interface.isLabel(feature))
    return "label";
  if (type.has_dictionary())
    return "probabilities";
  if (type.has_image())
    return getColors(type.image());
  if (type.has_real() || type.has_integer())
    return "number";
  Builder builder(portType.getContext());
  StringRef name = getNumPyType(type.array());
  return name != "float64" &&
                 getElementType(name, builder) == getElementTypeOrSelf(portType)
             ? ""
             : name;
}

void addFeatures(FunctionOpInterface function, const ModelProto &model,
                 StringRef name) {
  Builder builder(function.getContext());
  Interface interface(model, name);
  ArrayAttr labels = builder.getArrayAttr(getLabels(model, name, builder));
  Signature signature = getSignature(function);
  for (bool isInput : {true, false}) {
    llvm::StringMap<const FeatureProto *> features;
    for (const FeatureProto &feature :
         isInput ? *interface.inputs : *interface.outputs)
      features[feature.name()] = &feature;
    for (auto [index, port] :
         llvm::enumerate(isInput ? signature.arguments : signature.results)) {
      const FeatureProto *feature = features.lookup(port.name);
      if (!feature)
        continue;
      NamedAttrList fields;
      StringRef kind = getKind(interface, *feature, port.type);
      if (!kind.empty())
        fields.set("kind", builder.getStringAttr(kind));
      if (kind == "label" || kind == "probabilities")
        fields.set("labels", labels);
      if (isInput && !cast<TensorType>(port.type).hasStaticShape()) {
        SmallVector<Attribute> shapes;
        for (const Shape &bounds : getShapeBounds(feature->type()))
          shapes.push_back(builder.getDenseI64ArrayAttr(bounds));
        fields.set("shapes", builder.getArrayAttr(shapes));
      }
      if (fields.empty())
        continue;
      DictionaryAttr attribute = fields.getDictionary(builder.getContext());
      if (isInput)
        function.setArgAttr(index, Feature::attrName, attribute);
      else
        function.setResultAttr(index, Feature::attrName, attribute);
    }
  }
}

} // namespace mps::coreml
