#include "dialect/Model/Registration.h"
#include "lowering/Pipelines.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mps::registerMPSDialect(registry);
  mps::registerLoweringDialects(registry);
  mps::registerPassesAndPipelines();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "Runs the stages of mps-cpu\n", registry));
}
