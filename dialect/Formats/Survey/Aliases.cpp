#include "dialect/Formats/Survey/Aliases.h"

#include "dialect/Support/Rewriting.h"

using namespace mlir;

namespace mps {

/// Mostly the words of Apple's public API.
static constexpr auto opAliases = std::to_array<Alias>({
    {"mps.addition", "mps.add"},
    {"mps.bitwise_population_count", "mps.bitwise_popcount"},
    {"mps.broadcast", "mps.broadcast_to"},
    {"mps.complex", "mps.create_complex"},
    {"mps.convolution_2d", "mps.conv_2d"},
    {"mps.convolution_2d_data_gradient", "mps.conv_2d_data_gradient"},
    {"mps.convolution_2d_weights_gradient", "mps.conv_2d_weights_gradient"},
    {"mps.convolution_3d", "mps.conv_3d"},
    {"mps.convolution_transpose_2d", "mps.conv_transpose_2d"},
    {"mps.depthwise_convolution_2d", "mps.depthwise_conv_2d"},
    {"mps.depthwise_convolution_3d", "mps.depthwise_conv_3d"},
    {"mps.division", "mps.divide"},
    {"mps.division_no_nan", "mps.divide_no_nan"},
    {"mps.fft", "mps.fast_fourier_transform"},
    {"mps.greater_than", "mps.greater"},
    {"mps.greater_than_or_equal_to", "mps.greater_equal"},
    {"mps.inverse", "mps.matrix_inverse"},
    {"mps.less_than", "mps.less"},
    {"mps.less_than_or_equal_to", "mps.less_equal"},
    {"mps.logical_and", "mps.and"},
    {"mps.logical_nand", "mps.nand"},
    {"mps.logical_nor", "mps.nor"},
    {"mps.logical_not", "mps.not"},
    {"mps.logical_or", "mps.or"},
    {"mps.logical_xnor", "mps.xnor"},
    {"mps.logical_xor", "mps.xor"},
    {"mps.matrix_multiplication", "mps.matmul"},
    {"mps.mean", "mps.reduction_mean"},
    {"mps.multiplication", "mps.multiply"},
    {"mps.non_zero_indices", "mps.non_zero"},
    {"mps.reduction_arg_maximum", "mps.reduction_argmax"},
    {"mps.reduction_arg_minimum", "mps.reduction_argmin"},
    {"mps.reduction_maximum", "mps.reduction_max"},
    {"mps.reduction_minimum", "mps.reduction_min"},
    {"mps.reverse_square_root", "mps.reciprocal_square_root"},
    {"mps.scaled_dot_product_attention", "mps.sdpa"},
    {"mps.shape_of", "mps.shape"},
    {"mps.single_gate_rnn", "mps.singlegate_rnn"},
    {"mps.single_gate_rnn_gradient", "mps.singlegate_rnn_gradient"},
    {"mps.subtraction", "mps.subtract"},
    {"mps.variance", "mps.reduction_variance"},
});

/// Each applies to the ops that have an attribute of that name, and none of
/// that spelling.
static constexpr auto attributeAliases = std::to_array<Alias>({
    {"batch_dimensions", "batch_dims"},
    {"dilations", "dilation_rates"},
    {"eps", "epsilon"},
    {"keep_dimensions", "keep_dims"},
    {"keepdims", "keep_dims"},
    {"propagate_nan", "propagate_nans"},
    {"squeeze_mask", "shrink_axis_mask"},
    {"start_mask", "begin_mask"},
    {"symbol_name", "callee"},
});

ArrayRef<Alias> getOpAliases() { return opAliases; }

StringRef resolveOpAlias(StringRef name) {
  for (const Alias &alias : opAliases)
    if (alias.spelling == name)
      return alias.name;
  return name;
}

static bool renameAttributes(NamedAttrList &attributes,
                             RegisteredOperationName op) {
  auto has = [&](StringRef name) {
    return llvm::is_contained(op.getAttributeNames(), name);
  };
  bool isChanged = false;
  for (auto [spelling, name] : attributeAliases) {
    // With both names given, the alias is left to be reported as unknown.
    if (!attributes.get(spelling) || attributes.get(name) || has(spelling) ||
        !has(name))
      continue;
    attributes.set(name, attributes.erase(spelling));
    isChanged = true;
  }
  return isChanged;
}

/// For an op that is not registered, and so has its properties in a dictionary.
static FailureOr<bool> applyAliases(Operation *op,
                                    RegisteredOperationName known) {
  NamedAttrList attributes(op->getRawDictionaryAttrs());
  NamedAttrList properties(
      dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute()));
  bool isChanged = renameAttributes(attributes, known);
  isChanged |= renameAttributes(properties, known);
  if (!isChanged && op->getName().getStringRef() == known.getStringRef())
    return false;
  op->setDiscardableAttrs(attributes);
  op = renameOp(op, known.getStringRef());
  if (!properties.empty() && failed(op->setPropertiesFromAttribute(
                                 properties.getDictionary(op->getContext()),
                                 [&] { return op->emitOpError(); })))
    return failure();
  return true;
}

FailureOr<bool> applyAliases(Block &block, MLIRContext *known) {
  bool isChanged = false;
  WalkResult result = block.walk([&](Operation *op) -> WalkResult {
    StringRef name = op->getName().getStringRef();
    if (op->isRegistered() || !name.starts_with("mps."))
      return success();
    std::optional<RegisteredOperationName> target =
        RegisteredOperationName::lookup(resolveOpAlias(name), known);
    FailureOr<bool> changed = target ? applyAliases(op, *target) : false;
    isChanged |= changed.value_or(false);
    return LogicalResult(changed);
  });
  if (result.wasInterrupted())
    return failure();
  return isChanged;
}

} // namespace mps
