// The plain f64 interpreter, which defines what a graph means. It shares no
// arithmetic with the compiler.

#ifndef MPS_DIALECT_REFERENCE_INTERPRETER_H
#define MPS_DIALECT_REFERENCE_INTERPRETER_H

#include "dialect/Reference/Grid.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mps {

/// Has `check` called with the bytes of each value before they are allocated.
/// It may throw.
void setMemoryCheck(void (*check)(size_t));

class Interpreter {
public:
  /// With `isWide`, 16-bit float results are rounded only to f32.
  explicit Interpreter(bool isWide) : isWide(isWide) {}

  /// State arguments are updated in place. A failure is reported on its op.
  mlir::FailureOr<llvm::SmallVector<Grid>>
  run(mlir::FunctionOpInterface function,
      llvm::MutableArrayRef<Grid> arguments);

private:
  using Values = llvm::SmallVector<Grid>;

  /// The values of one call. A variable's is its present content.
  struct Frame {
    llvm::DenseMap<mlir::Value, Grid> values;
    llvm::DenseMap<mlir::Value, Grid> variables;
    unsigned callDepth = 0;
    /// Inside a decomposition, nothing is rounded.
    bool isExact = false;
  };

  Grid &getVariable(mlir::Value variable, Frame &frame);
  Grid getValue(mlir::Value value, Frame &frame);
  mlir::FailureOr<Values> runBlock(mlir::Block &block, Values arguments,
                                   Frame &frame);
  mlir::FailureOr<Values> runOp(mlir::Operation *op, Values operands,
                                Frame &frame);
  mlir::FailureOr<Values> runIf(mlir::Operation *op, const Values &operands,
                                Frame &frame);
  mlir::FailureOr<Values> runWhile(mlir::Operation *op, Values carried,
                                   Frame &frame);
  mlir::FailureOr<Values> runFor(mlir::Operation *op, const Values &operands,
                                 Frame &frame);
  mlir::FailureOr<Values> runCall(mlir::Operation *op, Values operands,
                                  Frame &frame);
  mlir::FailureOr<Values> evaluate(mlir::Operation *op, const Values &operands,
                                   Frame &frame);
  Grid settle(Grid value, mlir::Type declared) const;

  bool isWide;
  /// The contents of mps.variable, which last from run to run.
  llvm::DenseMap<mlir::Value, Grid> persistent;
};

} // namespace mps

#endif // MPS_DIALECT_REFERENCE_INTERPRETER_H
