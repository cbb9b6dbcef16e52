// Ops on matrices, other than their product.

include "dialect/IR/OpBase.td"

def MPS_MatrixInverseOp : MPS_Op<"matrix_inverse", Api> {
  let summary = "Inverts the square matrices in the last two axes";
  let description = [{
    Elimination with partial pivoting, in f64. Apple leaves an ill-conditioned
    matrix undefined. Here one that is not finite, or that meets a pivot of 0,
    gives NaN throughout.
  }];
  let arguments = (ins MPS_DeviceFloatTensor:$input);
  let results = (outs MPS_FloatTensor:$result);
}

def MPS_HammingDistanceOp : MPS_Op<"hamming_distance", Api> {
  let summary = "The distance from each row of lhs to each row of rhs";
  let description = [{
    Takes [..., M, K] and [..., N, K] to [..., M, N], and the batches broadcast.
    We guess that it counts differing bits. The result is ui32 by default, and
    wraps.
  }];
  let arguments = (ins MPS_IntegerTensor:$lhs, MPS_IntegerTensor:$rhs,
      OptionalAttr<TypeAttrOf<AnyTypeOf<[UI16, UI32]>>>:$result_element_type);
  let results = (outs MPS_IntegerTensor:$result);
}

def MPS_SparseTensorOp : MPS_Op<"sparse_tensor", Api> {
  let summary = "A matrix of the given shape from its stored entries";
  let description = [{
    The indices are each entry's x and y for COO, its row and the starts of the
    columns for CSC, and its column and the starts of the rows for CSR. Starts
    end with the count of entries.

    We guess that x is the column, that the result is an ordinary dense tensor,
    and that repeated entries add up. An entry outside the matrix is dropped.
  }];
  let arguments = (ins MPS_NumberTensor:$values, MPS_IntegerTensor:$index0,
      MPS_IntegerTensor:$index1, MPS_IntegerTensor:$shape,
      DefaultValuedAttr<MPS_SparseStorageAttr, "::mps::SparseStorage::COO">:$storage_type,
      OptionalAttr<TypeAttrOf<AnyTypeOf<[MPS_Float, MPS_Integer]>>>:$result_element_type);
  let results = (outs MPS_NumberTensor:$result);
  let shapeOperands = ["Shape"];
}
