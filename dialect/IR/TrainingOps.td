// Losses and optimisers.

include "dialect/IR/OpBase.td"

defvar lossArguments = (ins MPS_FloatTensor:$logits, MPS_FloatTensor:$labels,
    MPS_IntegerTensor:$axis,
    DefaultValuedAttr<MPS_LossReductionAttr, "::mps::LossReduction::NONE">:$reduction);

def MPS_SoftmaxCrossEntropyOp : MPS_Op<"softmax_cross_entropy", Api> {
  let summary = "-sum(labels * ln softmax(logits)) along the axis";
  let description = [{
    The labels have the shape of the logits. SUM and MEAN then reduce the other
    axes. We guess that every reduced axis stays, with extent 1, and that a label
    of 0 adds nothing even where its logit is -inf.
  }];
  let arguments = lossArguments;
  let results = (outs MPS_FloatTensor:$result);
  let shapeOperands = ["Axis"];
}

def MPS_SoftmaxCrossEntropyGradientOp : MPS_Op<"softmax_cross_entropy_gradient", Api> {
  let summary = "The gradient of `softmax_cross_entropy` for the logits";
  let description = [{
    The incoming gradient broadcasts to the loss. We guess that the labels need
    not add up to 1.
  }];
  let arguments = !con((ins MPS_FloatTensor:$gradient), lossArguments);
  let results = (outs MPS_FloatTensor:$result);
  let shapeOperands = ["Axis"];
}

def MPS_StochasticGradientDescentOp : MPS_Op<"stochastic_gradient_descent", Api> {
  let summary = "values - learning_rate * gradient";
  let description = [{ We guess that the other operands broadcast to the values. }];
  let arguments = (ins MPS_FloatTensor:$learning_rate, MPS_FloatTensor:$values,
                       MPS_FloatTensor:$gradient);
  let results = (outs MPS_FloatTensor:$result);
}

def MPS_AdamOp : MPS_Op<"adam", Api> {
  let summary = "One step of the Adam optimiser";
  let description = [{
    After epsilon come: beta1^t and beta2^t (optional, together), the values,
    the momentum m, the velocity v, the maximum velocity (optional) and the
    gradient. We guess that their count tells which are present. The results are
    the new values, m, v and, if given, maximum velocity.

    m and v are moving averages of the gradient and its square. The step is
    rate * m / (sqrt(v) + epsilon), with the maximum velocity for v if given. The
    powers multiply the rate by sqrt(1 - beta2^t) / (1 - beta1^t).
  }];
  let arguments = (ins MPS_FloatTensor:$learning_rate, MPS_FloatTensor:$beta1,
                       MPS_FloatTensor:$beta2, MPS_FloatTensor:$epsilon,
                       Variadic<MPS_FloatTensor>:$rest);
  let results = (outs Variadic<MPS_FloatTensor>:$updated);
  let members = [{
    /// beta1^t and beta2^t, or nothing.
    ::mlir::ValueRange getPowers() {
      return getRest().take_front(getRest().size() >= 6 ? 2 : 0);
    }
    /// The tensors that the results replace.
    ::mlir::ValueRange getState() {
      return getRest().drop_front(getPowers().size()).drop_back();
    }
    ::mlir::Value getGradient() { return getRest().back(); }
  }];
}
