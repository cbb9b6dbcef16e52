// A layer as its conversion sees it, and the table of conversions.

#ifndef MPS_DIALECT_IMPORT_COREML_NETWORK_LAYER_H
#define MPS_DIALECT_IMPORT_COREML_NETWORK_LAYER_H

#include "dialect/Import/CoreML/Scope.h"

namespace mps::coreml {

/// A network holds everything in f32. Shapes and indices are integers to us,
/// so that they fold, and a layer sees through the casts that hide those.
class Layer {
public:
  Layer(Source &source, const LayerProto &proto, Terms inputs)
      : builder(source.builder), proto(proto), source(source),
        inputs(std::move(inputs)) {}

  bool has(size_t index) const { return index < inputs.size(); }
  Term input(size_t index = 0) const;
  const Terms &getInputs() const { return inputs; }
  /// An input as si64.
  Term integers(size_t index) const;
  /// An input as i1.
  Term truth(size_t index) const;
  /// An input that is only moved, as integers if it was made of them.
  Term cargo(size_t index = 0) const;
  /// As si64 if all are short lists of integers, and else as they are.
  Terms tighten(llvm::ArrayRef<Term> operands) const;
  Term number(double value) const {
    return builder.scalar(value, builder.getF32Type());
  }

  /// In f32. Quantised ones may have a scale for each entry of `axis`.
  Term read(const WeightsProto &weights, llvm::ArrayRef<int64_t> shape,
            int64_t axis = 0) const {
    return readWeights(source, weights, shape, axis);
  }
  /// Null unless `isPresent`.
  Term readIf(bool isPresent, const WeightsProto &weights,
              int64_t count) const {
    return isPresent ? read(weights, count) : Term();
  }

  /// Converts an op of an ML Program.
  Terms callAll(llvm::StringRef op,
                llvm::ArrayRef<Parameter> parameters) const {
    return invoke(source, op, parameters, proto.outputs_size());
  }
  Term call(llvm::StringRef op, llvm::ArrayRef<Parameter> parameters) const {
    return invoke(source, op, parameters).front();
  }

  static Term readWeights(Source &source, const WeightsProto &weights,
                          llvm::ArrayRef<int64_t> shape, int64_t axis = 0);

  ImportBuilder &builder;
  const LayerProto &proto;

private:
  Source &source;
  Terms inputs;
};

/// A repeated field, or `fallback` if it is empty.
template <typename Field>
Shape toShape(const Field &field, Shape fallback = {}) {
  return field.empty() ? std::move(fallback)
                       : Shape(field.begin(), field.end());
}

/// Many parameters take 0 for their default.
template <typename Number>
Number orDefault(Number value, std::type_identity_t<Number> fallback) {
  return value == 0 ? fallback : value;
}

/// The name of the case `code` of an enum, which is refused if it is unknown.
llvm::StringRef nameCase(int64_t code, llvm::ArrayRef<llvm::StringRef> names);

/// Calls `convert` on [N, C, H, W], where N stands for all the earlier axes.
Term onImages(Term x, llvm::function_ref<Term(Term)> convert);

/// A result may be of any type, and is then cast.
using LayerTable =
    std::map<LayerProto::KindCase, std::function<Terms(Layer &)>>;

void addArithmeticLayers(LayerTable &table);
void addDenseLayers(LayerTable &table);
void addGeneratorLayers(LayerTable &table);
void addIndexingLayers(LayerTable &table);
void addMovementLayers(LayerTable &table);
void addRecurrentLayers(LayerTable &table);
void addSpatialLayers(LayerTable &table);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_NETWORK_LAYER_H
