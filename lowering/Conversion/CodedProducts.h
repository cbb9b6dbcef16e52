// Matmuls and convolutions whose primitives read the codes of their weights.

#ifndef MPS_LOWERING_CONVERSION_CODEDPRODUCTS_H
#define MPS_LOWERING_CONVERSION_CODEDPRODUCTS_H

#include "dialect/IR/ConvolutionGeometry.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Sched/Ops.h"

namespace mps {

/// Null unless `op` is such a product, or ends the exact sum of one in digits,
/// as ONNX's importer writes it. What it stands for is then never read, and so
/// never computed.
mlir::Value lowerCodedProduct(LoweringBuilder &builder, mlir::Operation *op);

// These two are in Convolution.cpp.

/// Nothing unless `op` is a forward convolution.
std::optional<ConvolutionGeometry> findForwardGeometry(mlir::Operation *op);

/// Calls the primitive on lowered data in the op's layout, and gives sums of
/// `sumType` in that layout.
mlir::Value convolveCodes(LoweringBuilder &builder,
                          const ConvolutionGeometry &geometry, mlir::Value data,
                          mlir::Value weights, sched::CodingAttr coding,
                          mlir::Type sumType);

/// A cast to integers saturates, so it can skip a clip to their range. Null for
/// any other op.
mlir::Value lowerClippedCast(LoweringBuilder &builder, mlir::Operation *op);

} // namespace mps

#endif // MPS_LOWERING_CONVERSION_CODEDPRODUCTS_H
