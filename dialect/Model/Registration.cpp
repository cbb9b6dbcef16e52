#include "dialect/Model/Registration.h"

#include "dialect/Bytecode/DialectEncoding.h"
#include "dialect/IR/Dialect.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace mps {

void registerMPSDialect(DialectRegistry &registry) {
  registry.insert<MPSDialect, func::FuncDialect>();
  registry.addExtension(+[](MLIRContext *, MPSDialect *dialect) {
    addBytecodeEncoding(*dialect);
  });
}

} // namespace mps
