#include "tools/mps-debug/Audit/Causes.h"

using namespace mlir;

namespace mps::debug {

static bool takesLogarithm(const Layer &layer) {
  return layer.has({"logarithm", "logarithm_base_2", "logarithm_base_10"});
}
static bool takesRoot(const Layer &layer) {
  return layer.has({"square_root", "reciprocal_square_root"});
}
static bool divides(const Layer &layer) {
  return layer.has({"divide", "divide_no_nan", "modulo", "floor_modulo",
                    "reciprocal", "reciprocal_square_root"});
}
static bool normalizes(const Layer &layer) {
  return layer.has({"instance_norm", "layer_norm", "normalization"});
}

std::string explainNan(const Layer &layer, const Taints &taints) {
  if (!taints.nan.empty())
    return "it reads " + taints.nan;
  if (!taints.infinity.empty()) {
    if (layer.has({"softmax", "sdpa"}))
      return "a row of its scores is all -inf, or holds +inf, from " +
             taints.infinity;
    if (layer.has({"multiply"}) && !layer.has({"add", "subtract"}))
      return "0 times " + taints.infinity;
    if (layer.has({"add", "subtract", "reduction_sum", "reduction_mean"}) &&
        !layer.has({"matmul", "multiply"}))
      return "infinity minus infinity, from " + taints.infinity;
    if (layer.has({"divide"}))
      return "infinity divided by infinity, from " + taints.infinity;
    return "it reads " + taints.infinity;
  }
  if (takesRoot(layer))
    return "the square root of a negative number";
  if (takesLogarithm(layer))
    return "the logarithm of a negative number";
  if (divides(layer))
    return "0 divided by 0";
  if (normalizes(layer))
    return "0 divided by 0, where both the variance and epsilon are 0";
  if (layer.has({"power"}))
    return "a negative number to a fractional power";
  return "it has no value for these operands";
}

StringRef explainInfinity(const Layer &layer) {
  if (takesLogarithm(layer))
    return "the logarithm of 0";
  if (divides(layer) || normalizes(layer))
    return "a division by 0, or by nearly 0";
  return "it has a pole there, or passes even the range of f32";
}

bool canCancel(const Layer &layer) {
  return normalizes(layer) ||
         layer.has({"add", "subtract", "reduction_sum", "reduction_mean",
                    "reduction_variance", "cumulative_sum", "matmul",
                    "conv_2d"});
}

bool isSingularAtZero(const Layer &layer) {
  return takesLogarithm(layer) || takesRoot(layer) || divides(layer) ||
         layer.has({"sign", "atan2"});
}

} // namespace mps::debug
