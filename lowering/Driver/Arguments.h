// What both engines ask of the tensors that they are given.

#ifndef MPS_LOWERING_DRIVER_ARGUMENTS_H
#define MPS_LOWERING_DRIVER_ARGUMENTS_H

#include "lowering/Driver/Engine.h"
#include "runtime/Api/ApiModel.h"

namespace mps {

/// The runtime's name for a static tensor type. Signless integers, which only
/// primitives see, count as signed. Throws as toElementType does.
TensorSpec getTensorSpec(mlir::Type type);

/// The type of `tensor`, given for an argument of the type `declared`: in wide
/// precision that may be its wide form.
mlir::RankedTensorType getGivenType(const Tensor &tensor, mlir::Type declared);

llvm::ArrayRef<char> getBytes(const Tensor &tensor);

struct Port;
PortSpec getPortSpec(const Port &port, Precision precision, bool isResult);

/// The function's signature as the C API gives it.
ModelSignature getModelSignature(mlir::FunctionOpInterface function,
                                 Precision precision);

/// Checks the rules of Engine::run.
llvm::Error checkArguments(mlir::FunctionOpInterface function,
                           llvm::ArrayRef<const Tensor *> arguments,
                           Precision precision);

/// Has an error that bad input caused name the inputs of dynamic shape.
llvm::Error nameInputs(llvm::Error error, mlir::FunctionOpInterface function,
                       llvm::ArrayRef<Tensor> arguments);

template <typename Tensors>
llvm::SmallVector<llvm::SmallVector<int64_t>>
getShapes(const Tensors &tensors) {
  llvm::SmallVector<llvm::SmallVector<int64_t>> shapes;
  for (const Tensor &tensor : tensors)
    shapes.emplace_back(llvm::ArrayRef(tensor.getSpec().shape));
  return shapes;
}

} // namespace mps

#endif // MPS_LOWERING_DRIVER_ARGUMENTS_H
