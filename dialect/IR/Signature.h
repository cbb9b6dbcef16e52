// What a function takes and gives, as its user sees it.

#ifndef MPS_DIALECT_IR_SIGNATURE_H
#define MPS_DIALECT_IR_SIGNATURE_H

#include "dialect/IR/Feature.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/Error.h"

namespace mps {

/// An argument or a result.
struct Port {
  std::string name;
  mlir::Type type;
  /// An argument that the function updates in place.
  bool isState = false;
  /// Set for an argument that may be left out. All its elements are the same.
  mlir::SplatElementsAttr defaultValue = nullptr;
  Feature feature = {};
};

struct Signature {
  std::string name;
  llvm::SmallVector<Port, 0> arguments;
  llvm::SmallVector<Port, 0> results;
};

/// Unnamed arguments are called arg0, ... and unnamed results out0, ....
Signature getSignature(mlir::FunctionOpInterface function);

/// The signature that a function's attributes declare, for when there is no
/// body to look at. Attributes that are absent or malformed are ignored.
Signature getDeclaredSignature(llvm::StringRef name, mlir::FunctionType type,
                               mlir::DictionaryAttr attributes);

/// The name of the port whose alias is `name`, unless one has that very name.
std::string resolveAlias(llvm::ArrayRef<Port> ports, llvm::StringRef name);

/// Makes an argument optional.
void setDefault(mlir::FunctionOpInterface function, unsigned index,
                mlir::SplatElementsAttr value);

/// The sorted indices of the arguments that are updated in place: those listed
/// in `mps.stateInputIndices`, and those whose variable is assigned to.
llvm::SmallVector<unsigned>
getStateArguments(mlir::FunctionOpInterface function);

/// Checks that the arguments are tensors that we can hold, that names are
/// distinct, that `mps.stateInputIndices` lists arguments, and that each
/// `mps.default` fits its argument.
mlir::LogicalResult verifySignature(mlir::FunctionOpInterface function);

/// The index of the function to run: the one called `requested`, or, if that is
/// empty, `main`, the only `main_<hash>` or the only function.
llvm::Expected<size_t> chooseEntry(llvm::ArrayRef<std::string> names,
                                   llvm::StringRef requested);

} // namespace mps

#endif // MPS_DIALECT_IR_SIGNATURE_H
