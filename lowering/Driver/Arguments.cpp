#include "lowering/Driver/Arguments.h"

#include "dialect/IR/Dialect.h"
#include "dialect/IR/ElementTypes.h"
#include "dialect/IR/GraphOp.h"
#include "dialect/IR/Signature.h"
#include "dialect/Support/Errors.h"
#include "mlir/IR/TypeUtilities.h"
#include "runtime/Io/TensorNames.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace mps {

static_assert(maxTensorRank == maxRank && maxTensorElements == maxElementCount);

TensorSpec getTensorSpec(Type type) {
  auto shaped = cast<ShapedType>(type);
  Type element = shaped.getElementType();
  if (element.isSignlessInteger() && !element.isInteger(1))
    element = IntegerType::get(type.getContext(), getBitWidth(element),
                               IntegerType::Signed);
  return {toElementType(element), shaped.getShape().vec()};
}

RankedTensorType getGivenType(const Tensor &tensor, Type declared) {
  RankedTensorType type =
      cast<TensorType>(declared).clone(tensor.getSpec().shape);
  if (getTensorSpec(type) == tensor.getSpec())
    return type;
  return type.clone(getWideType(type.getElementType()));
}

ArrayRef<char> getBytes(const Tensor &tensor) {
  return tensor.view().getBytes();
}

PortSpec getPortSpec(const Port &port, Precision precision, bool isResult) {
  auto type = cast<TensorType>(port.type);
  ElementType declared = toElementType(type);
  ElementType carried = precision == Precision::Wide
                            ? toElementType(getWideType(type.getElementType()))
                            : declared;
  TensorSpec spec{isResult || port.isState ? carried : declared};
  if (type.hasRank())
    for (int64_t extent : type.getShape())
      spec.shape.push_back(ShapedType::isDynamic(extent) ? MPS_DYNAMIC
                                                         : extent);
  PortSpec result{port.name, spec, type.hasRank(), port.isState, carried};
  if (SplatElementsAttr value = port.defaultValue; value && !isResult) {
    result.defaultShape = value.getType().getShape().vec();
    result.defaultElement.assign(value.getRawData().begin(),
                                 value.getRawData().end());
    // Of a true i1, MLIR may set every bit.
    if (value.getElementType().isInteger(1))
      result.defaultElement[0] &= 1;
  }
  return result;
}

ModelSignature getModelSignature(FunctionOpInterface function,
                                 Precision precision) {
  Signature declared = getSignature(function);
  ModelSignature signature;
  for (const Port &port : declared.arguments)
    signature.inputs.push_back(getPortSpec(port, precision, false));
  for (const Port &port : declared.results)
    signature.outputs.push_back(getPortSpec(port, precision, true));
  return signature;
}

llvm::Error nameInputs(llvm::Error error, FunctionOpInterface function,
                       ArrayRef<Tensor> arguments) {
  if (!error || error.isA<UnsupportedError>())
    return error;
  Signature signature = getSignature(function);
  std::vector<NamedView> inputs;
  for (auto [port, tensor] : llvm::zip(signature.arguments, arguments))
    if (!cast<TensorType>(port.type).hasStaticShape())
      inputs.push_back({port.name, tensor.view()});
  return makeInputError(llvm::toString(std::move(error)) +
                        describeShapes(inputs));
}

llvm::Error checkArguments(FunctionOpInterface function,
                           ArrayRef<const Tensor *> arguments,
                           Precision precision) {
  if (arguments.size() != function.getNumArguments())
    return makeInputError(
        llvm::formatv("the model takes {0} arguments, not {1}",
                      function.getNumArguments(), arguments.size()));
  SmallVector<unsigned> stateArguments = getStateArguments(function);
  for (auto [index, tensor, declared] :
       llvm::enumerate(arguments, function.getArgumentTypes())) {
    RankedTensorType given = getGivenType(*tensor, declared);
    Type type = given.getElementType();
    bool isRight = precision == Precision::Declared
                       ? type == getElementTypeOrSelf(declared)
                       : !llvm::is_contained(stateArguments, index) ||
                             type == getWideType(type);
    if (!isRight || getTensorSpec(given) != tensor->getSpec() ||
        failed(verifyCompatibleShape(declared, given)))
      return makeInputError(
          llvm::formatv("argument {0} is {1}, but must be {2}", index,
                        tensor->getSpec().str(), declared));
  }
  return llvm::Error::success();
}

} // namespace mps
