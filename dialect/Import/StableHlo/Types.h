// StableHLO's types and constants. They belong to the file's context, and a
// builder to the model's.

#ifndef MPS_DIALECT_IMPORT_STABLEHLO_TYPES_H
#define MPS_DIALECT_IMPORT_STABLEHLO_TYPES_H

#include "dialect/Formats/Survey/Survey.h"
#include "dialect/Import/Constants.h"

namespace mps::stablehlo {

using namespace importer;

/// Notes whatever in `type` we cannot hold.
void surveyType(mlir::Type type, mlir::Builder &builder, Survey &survey);

/// The tensors in a tensor or in nested tuples.
llvm::SmallVector<mlir::RankedTensorType> listTensors(mlir::TypeRange types);

bool isQuantized(mlir::RankedTensorType type);
/// The element type that holds such a tensor. Signless integers are signed.
mlir::Type getStorageType(mlir::RankedTensorType type, mlir::Builder &builder);
/// The same, but for a quantised tensor the float that it stands for.
mlir::Type getExpressedType(mlir::RankedTensorType type,
                            mlir::Builder &builder);

/// From the stored integers of a quantised `type`, and to them.
Term dequantize(Term codes, mlir::RankedTensorType type);
Term quantize(Term x, mlir::RankedTensorType type);

/// `owner` keeps the attribute alive.
Term readConstant(GraphBuilder &builder, mlir::Attribute value,
                  mlir::RankedTensorType type,
                  const std::shared_ptr<const void> &owner);

} // namespace mps::stablehlo

#endif // MPS_DIALECT_IMPORT_STABLEHLO_TYPES_H
