// Discrete Fourier transforms. `inverse` makes the exponent positive, and does
// not scale by itself.

include "dialect/IR/OpBase.td"

class MPS_FourierOp<string mnemonic, Type input, string meaning, dag more = (ins)>
    : MPS_Op<mnemonic, Api> {
  let summary = meaning;
  let arguments = !con((ins input:$input, MPS_IntegerTensor:$axes,
      MPS_FlagAttr:$inverse,
      DefaultValuedAttr<MPS_FFTScalingModeAttr, "::mps::FFTScalingMode::NONE">:$scaling_mode),
      more);
  let results = (outs MPS_InexactTensor:$result);
  let shapeOperands = ["Axes"];
}

def MPS_FastFourierTransformOp : MPS_FourierOp<"fast_fourier_transform",
    MPS_InexactTensor, "The full complex transform over some axes">;
def MPS_RealToHermiteanFFTOp : MPS_FourierOp<"real_to_hermitean_fft",
    MPS_FloatTensor, "Keeps the first n / 2 + 1 bins of the last listed axis">;
def MPS_HermiteanToRealFFTOp : MPS_FourierOp<"hermitean_to_real_fft",
    TensorOf<[MPS_Complex]>,
    "From m bins on the last listed axis to 2 (m - 1) reals, or one more if odd",
    (ins MPS_FlagAttr:$round_to_odd)>;
