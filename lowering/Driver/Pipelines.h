// The compiler's stages. Each ends with a check of what may leave it.

#ifndef MPS_LOWERING_DRIVER_PIPELINES_H
#define MPS_LOWERING_DRIVER_PIPELINES_H

#include "lowering/Driver/Engine.h"
#include "mlir/Pass/PassManager.h"

namespace mps {

/// To segments, and the branches and calls that steer between them.
void buildFlowPipeline(mlir::OpPassManager &pm);

/// From a segment with bound arguments to mps ops with bound shapes.
void buildGraphPipeline(mlir::OpPassManager &pm, Precision precision);

/// To Linalg, Tensor and primitive calls, partly by way of TOSA.
void buildConversionPipeline(mlir::OpPassManager &pm);

/// To kernels, and the steps of @prepare and @run over planned memory.
void buildSchedulePipeline(mlir::OpPassManager &pm);

/// Turns each kernel into tiled, parallel vector loops. Long ones work on up to
/// `interleaveCount` vectors at a time.
void buildKernelPipeline(mlir::OpPassManager &pm, int64_t interleaveCount);

/// Lowers the kernels to the LLVM dialect, and drops all else.
void buildLLVMPipeline(mlir::OpPassManager &pm);

/// The dialects that the stages use, beside mps.
void registerLoweringDialects(mlir::DialectRegistry &registry);

/// Makes the passes and the stages known to mps-opt.
void registerPassesAndPipelines();

} // namespace mps

#endif // MPS_LOWERING_DRIVER_PIPELINES_H
