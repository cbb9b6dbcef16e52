include "dialect/IR/OpBase.td"

def MPS_SdpaOp : MPS_Op<"sdpa", Api> {
  let summary = "Scaled dot-product attention: softmax(scale * q k^T + mask) v";
  let description = [{
    Takes queries [..., H, N, F], keys [..., H, M, F] and values [..., H, M, V]
    to [..., H, N, V]. The scores are f32 whatever the operands' type. The mask
    broadcasts to them, and excludes `is_causal`. Sinks [H] add one logit for
    each head to the softmax's denominator.

    The rest is our guess. The mask comes before the sinks, and `has_sinks` says
    that the last operand is the sinks. The scale defaults to 1 / sqrt(F). Under
    `is_causal` query i sees keys 0 to i. Leading axes broadcast, and keys and
    values may have a divisor of H heads, each serving consecutive query heads.
    A row that is wholly masked gives NaN, as in `softmax`, or 0 with sinks.
  }];
  let arguments = (ins MPS_FloatTensor:$query, MPS_FloatTensor:$key,
                       MPS_FloatTensor:$value, Variadic<MPS_FloatTensor>:$extras,
                       OptionalAttr<MPS_FloatAttr>:$scale, MPS_FlagAttr:$is_causal,
                       MPS_FlagAttr:$has_sinks);
  let results = (outs MPS_FloatTensor:$result);
  let members = [{
    ::mlir::Value getMask() {
      return getIfPresent(getExtras().drop_back(getHasSinks() ? 1 : 0), 0);
    }
    ::mlir::Value getSinks() {
      return getHasSinks() ? getExtras().back() : ::mlir::Value();
    }
    double getScaleOrDefault();
    /// How many query heads share each head of the keys or of the values.
    Extent getGroupSize(::mlir::Value keysOrValues);
  }];
}
