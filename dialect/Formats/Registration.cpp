#include "dialect/Formats/Registration.h"

#include "dialect/Formats/Bytecode/DialectEncoding.h"
#include "dialect/Formats/Specialized/Dialects.h"
#include "dialect/IR/Dialect.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace mps {

void registerUpstreamDialects(DialectRegistry &registry) {
  registry.insert<arith::ArithDialect, func::FuncDialect, memref::MemRefDialect,
                  scf::SCFDialect, tensor::TensorDialect>();
}

void registerMPSDialect(DialectRegistry &registry) {
  registerUpstreamDialects(registry);
  registerSpecializedDialects(registry);
  registry.insert<MPSDialect>();
  registry.addExtension(+[](MLIRContext *, MPSDialect *dialect) {
    addBytecodeEncoding(*dialect);
  });
}

} // namespace mps
