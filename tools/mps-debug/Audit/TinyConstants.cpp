#include "tools/mps-debug/Audit/TinyConstants.h"

#include "dialect/Builder/GraphBuilder.h"
#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/StructureOps.h"

using namespace mlir;

namespace mps::debug {

/// The commonest epsilon that f16 cannot hold, and the greatest that it rounds
/// to 0.
static constexpr double commonEpsilon = 1e-12, greatestLost = 0x1p-25;

static std::optional<double> getScalar(Value value) {
  while (auto cast = value.getDefiningOp<CastOp>())
    value = cast->getOperand(0);
  auto constant = value.getDefiningOp<ConstantOp>();
  auto dense =
      constant ? dyn_cast<DenseFPElementsAttr>(constant.getValue()) : nullptr;
  if (!dense || !dense.isSplat())
    return std::nullopt;
  return dense.getSplatValue<APFloat>().convertToDouble();
}

static bool wasRaised(double value) {
  return std::abs(value) == 0x1p-24 || std::abs(value) == 0x1p-23;
}

/// Whether the op works in f16, or on a widened f16.
static bool readsHalves(Operation *op) {
  return llvm::any_of(op->getOperands(), [](Value operand) {
    auto cast = operand.getDefiningOp<CastOp>();
    return elementTypeOf(cast ? cast->getOperand(0) : operand).isF16();
  });
}

/// Whether its result goes, perhaps through casts, where a 0 must not.
static bool guardsAgainstZero(Operation *op, unsigned depth = 0) {
  return llvm::any_of(op->getResult(0).getUses(), [&](OpOperand &use) {
    StringRef name = use.getOwner()->getName().stripDialect();
    if (name == "cast" || name == "add")
      return depth < 3 && guardsAgainstZero(use.getOwner(), depth + 1);
    return name.starts_with("logarithm") || name.starts_with("reciprocal") ||
           name == "square_root" ||
           (name == "divide" && use.getOperandNumber() == 1);
  });
}

std::vector<TinyConstant> findTinyConstants(Operation *root) {
  std::vector<TinyConstant> found;
  root->walk([&](Operation *op) {
    if (isa<CastOp>(op) || op->getNumResults() != 1 ||
        op->getNumRegions() > 0 || !readsHalves(op))
      return;
    if (auto epsilon = op->getAttrOfType<FloatAttr>("epsilon");
        epsilon &&
        (wasRaised(epsilon.getValueAsDouble()) || epsilon.getValue().isZero()))
      found.push_back({op, std::nullopt, epsilon.getValueAsDouble()});
    for (OpOperand &operand : op->getOpOperands())
      if (std::optional<double> value = getScalar(operand.get());
          value && (wasRaised(*value) ||
                    (*value == 0 && isa<AddOp>(op) && guardsAgainstZero(op))))
        found.push_back({op, operand.getOperandNumber(), *value});
  });
  return found;
}

void restoreTinyConstants(ArrayRef<TinyConstant> constants, Variant &variant) {
  for (const TinyConstant &constant : constants) {
    double other = constant.value == 0
                       ? greatestLost
                       : std::copysign(commonEpsilon, constant.value);
    Operation *user = variant.getCopy(constant.user);
    GraphBuilder builder(user);
    if (!constant.operand) {
      user->setAttr("epsilon",
                    builder.getF32FloatAttr(static_cast<float>(other)));
      continue;
    }
    Term old = builder.get(user->getOperand(*constant.operand));
    // Wide precision does not carry out this cast.
    user->setOperand(*constant.operand,
                     builder.scalar(other, builder.getF32Type())
                         .broadcast(old.dims())
                         .castLike(old));
  }
}

} // namespace mps::debug
