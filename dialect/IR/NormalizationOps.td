// Normalisation, and its gradients. Variances divide by N, not N - 1. Epsilon
// defaults to 1e-5, which is our guess.

include "dialect/IR/OpBase.td"

class MPS_NormalizationBase<string mnemonic, MPS_Evidence evidence, dag operands>
    : MPS_Op<mnemonic, evidence> {
  let arguments = !con(operands, (ins DefaultValuedAttr<MPS_FloatAttr, "1e-5f">:$epsilon));
  let results = (outs MPS_FloatTensor:$result);
}

def MPS_NormalizationOp : MPS_NormalizationBase<"normalization", Name,
    (ins MPS_FloatTensor:$input, MPS_FloatTensor:$mean, MPS_FloatTensor:$variance,
         Variadic<MPS_FloatTensor>:$parameters)> {
  let summary = "gamma * (x - mean) / sqrt(variance + epsilon) + beta";
  let description = [{
    All operands broadcast. We guess that the optional ones are told by their
    place: the parameters are none, gamma, or gamma and beta.
  }];
  let members = [{
    ::mlir::Value getGamma() { return getIfPresent(getParameters(), 0); }
    ::mlir::Value getBeta() { return getIfPresent(getParameters(), 1); }
  }];
}

def MPS_LayerNormOp : MPS_NormalizationBase<"layer_norm", Text,
    (ins MPS_FloatTensor:$input, MPS_IntegerTensor:$axes, MPS_FloatTensor:$gamma,
         MPS_FloatTensor:$beta)> {
  let summary = "Normalises with the mean and variance over the axes, then scales and shifts";
  let description = [{ We guess that gamma and beta broadcast to the input. }];
  let shapeOperands = ["Axes"];
}

def MPS_InstanceNormOp : MPS_NormalizationBase<"instance_norm", Name,
    (ins MPS_FloatTensor:$input, MPS_IntegerTensor:$axes,
         Variadic<MPS_FloatTensor>:$parameters)> {
  let summary = "Like `layer_norm`, with optional parameters and statistics";
  let description = [{
    The parameters are gamma, beta, mean and variance, or the first few of them.
    We guess that they broadcast to the input, and that a given mean or variance
    replaces the one over the axes. A computed variance is taken about the mean
    that is used.
  }];
  let shapeOperands = ["Axes"];
  let members = [{
    ::mlir::Value getGamma() { return getIfPresent(getParameters(), 0); }
    ::mlir::Value getBeta() { return getIfPresent(getParameters(), 1); }
    ::mlir::Value getMean() { return getIfPresent(getParameters(), 2); }
    ::mlir::Value getVariance() { return getIfPresent(getParameters(), 3); }
  }];
}

def MPS_NormalizationGradientOp : MPS_NormalizationBase<"normalization_gradient", Api,
    (ins MPS_FloatTensor:$gradient, MPS_FloatTensor:$input, MPS_FloatTensor:$mean,
         MPS_FloatTensor:$variance, MPS_FloatTensor:$gamma,
         MPS_FloatTensor:$gamma_gradient, MPS_FloatTensor:$beta_gradient,
         MPS_IntegerTensor:$axes)> {
  let summary = "The gradient of batch normalisation for its input";
  let description = [{
    We guess that the mean and variance count as functions of the input over the
    axes, as in training. With y the normalised input and N cells in each
    reduction, the result is gamma / sqrt(variance + epsilon) * (gradient -
    (beta_gradient + y * gamma_gradient) / N).
  }];
  let shapeOperands = ["Axes"];
}

def MPS_NormalizationGammaGradientOp
    : MPS_NormalizationBase<"normalization_gamma_gradient", Api,
    (ins MPS_FloatTensor:$gradient, MPS_FloatTensor:$input, MPS_FloatTensor:$mean,
         MPS_FloatTensor:$variance, MPS_IntegerTensor:$axes)> {
  let summary = "Sums the gradient times the normalised input over the axes";
  let description = [{ We guess that the axes stay, with extent 1. }];
  let shapeOperands = ["Axes"];
}

def MPS_NormalizationBetaGradientOp : MPS_Op<"normalization_beta_gradient", Api> {
  let summary = "Sums the gradient over the axes";
  let description = [{ We guess that the axes stay, with extent 1. }];
  let arguments = (ins MPS_FloatTensor:$gradient, MPS_FloatTensor:$input,
                       MPS_IntegerTensor:$axes);
  let results = (outs MPS_FloatTensor:$result);
  let shapeOperands = ["Axes"];
}
