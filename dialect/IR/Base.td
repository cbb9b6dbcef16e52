// The dialect and the tensor types that its ops take.

#ifndef MPS_DIALECT_IR_BASE_TD
#define MPS_DIALECT_IR_BASE_TD

include "mlir/IR/OpBase.td"

def MPS_Dialect : Dialect {
  let name = "mps";
  let cppNamespace = "::mps";
  let summary = "The IR of Apple's MetalPerformanceShadersGraph";
  let useDefaultAttributePrinterParser = 1;
  let extraClassDeclaration = [{
    /// The weights of the model that this context holds.
    WeightStore &getWeights() { return weights; }

    template <typename... Ops>
    void addFamily() { addOperations<Ops...>(); }

  private:
    void registerAttributes();
    WeightStore weights;

  public:
  }];
}

// Apple has no f64. It is here for imported models, and no package may hold it.
def MPS_DeviceFloat : AnyTypeOf<[F16, BF16, F32], "f16, bf16 or f32">;
def MPS_Float : AnyTypeOf<[F16, BF16, F32, F64], "f16, bf16, f32 or f64">;
def MPS_Integer : AnyTypeOf<[SI8, SI16, SI32, SI64, UI8, UI16, UI32, UI64],
                            "signed or unsigned 8 to 64-bit integer">;

def MPS_Complex : Complex<MPS_DeviceFloat>;
// These can be moved, cast and dequantised, but not computed with.
def MPS_Storage : AnyTypeOf<[SI<2>, UI<2>, SI<4>, UI<4>, F8E4M3FN, F8E5M2],
                            "2-bit, 4-bit or f8 storage type">;

def MPS_DeviceFloatTensor : TensorOf<[MPS_DeviceFloat]>;
def MPS_FloatTensor : TensorOf<[MPS_Float]>;
def MPS_InexactTensor : TensorOf<[MPS_Float, MPS_Complex]>;
def MPS_IntegerTensor : TensorOf<[MPS_Integer]>;
def MPS_NumberTensor : TensorOf<[MPS_Float, MPS_Integer]>;
def MPS_BoolTensor : TensorOf<[I1]>;
def MPS_ArithmeticTensor : TensorOf<[MPS_Float, MPS_Integer, MPS_Complex]>;
def MPS_BitsTensor : TensorOf<[MPS_Integer, I1]>;
def MPS_NativeTensor : TensorOf<[MPS_Float, MPS_Integer, I1]>;
def MPS_ValueTensor : TensorOf<[MPS_Float, MPS_Integer, I1, MPS_Complex]>;
def MPS_Tensor
    : TensorOf<[MPS_Float, MPS_Integer, I1, MPS_Complex, MPS_Storage]>;

#endif // MPS_DIALECT_IR_BASE_TD
