#include "tools/mps-debug/Audit/Hazards.h"

#include "dialect/Builder/Failure.h"
#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/IndexingOps.h"
#include "dialect/Support/Layers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mps::debug {

static bool isSet(Operation *op, StringRef flag) {
  Attribute value = op->getAttr(flag);
  return value && (!isa<BoolAttr>(value) || cast<BoolAttr>(value).getValue());
}

StringRef findStandingHazard(Operation *op) {
  StringRef name = op->getName().stripDialect();
  if (name == "pooling_average" && isSet(op, "ceil_mode") &&
      isSet(op, "include_zero_padding"))
    return "in ceil mode Apple's hardware divides by the whole window, as we "
           "do; PyTorch does not";
  if (name == "gru" && getLayerKind(op->getLoc()) == "gru")
    return "we apply the reset gate as Apple's tests of Core ML do, and not as "
           "its definition says";
  if ((name == "gru" || name == "singlegate_rnn") && isSet(op, "training"))
    return "the values that it saves for training are known only in part";
  if (name.starts_with("random_") || name == "dropout")
    return "a device may draw other random numbers";
  if (name == "sample_grid" && isSet(op, "relative_coordinates"))
    return "it is not known whether a device scales relative positions to the "
           "input";
  if (name == "instance_norm" && getLayerKind(op->getLoc()).empty())
    return "the meaning of its operands is a guess";
  return "";
}

static Term isOutside(Term indices, Term extents) {
  return (indices.toIndex() < 0) | (indices.toIndex() >= extents);
}

static Term askAboutIndices(GraphBuilder &builder, Operation *op) {
  return TypeSwitch<Operation *, Term>(op)
      .Case<GatherOp, GatherAlongAxisOp, ScatterOp, ScatterAlongAxisOp>(
          [&](auto indexing) {
            if (!isConstantInts(indexing.getAxis()))
              return Term();
            int64_t axis = getKnownInts(indexing.getAxis())[0];
            return isOutside(builder.get(indexing.getIndices()),
                             builder.get(indexing.getInput()).dim(axis));
          })
      .Case<GatherNDOp, ScatterNDOp>([&](auto indexing) {
        Term indices = builder.get(indexing.getIndices());
        int64_t first = indexing.getBatchDims();
        return isOutside(indices,
                         builder.get(indexing.getInput())
                             .dims(first, first + indices.staticExtent(-1)));
      })
      .Default([](Operation *) { return Term(); });
}

Term askForHazard(GraphBuilder &builder, Operation *op) try {
  StringRef kind = getLayerKind(op->getLoc());
  Term holds;
  if (isa<RintOp>(op) && kind == "round" &&
      builder.get(op->getOperand(0)).isFloat()) {
    Term x = builder.get(op->getOperand(0));
    holds = (x - x.apply("floor")) == 0.5;
  } else if (isa<ModuloOp>(op) && kind == "mod") {
    Term x = builder.get(op->getOperand(0)), y = builder.get(op->getOperand(1));
    holds = ((x < 0) != (y < 0)) & (builder.get(op->getResult(0)) != 0);
  } else if (kind.empty() || kind.contains_insensitive("gather") ||
             kind.contains_insensitive("scatter")) {
    // Our conversions of other ops read out of range on purpose.
    holds = askAboutIndices(builder, op);
  }
  return holds ? holds.apply("reduction_or") : holds;
} catch (const BuildFailure &) {
  // Its ranks are known only in a run.
  return {};
}

StringRef explainHazard(Operation *op) {
  if (isa<RintOp>(op))
    return "it rounds a half, and Core ML's compute units differ on which way";
  if (isa<ModuloOp>(op))
    return "its operands differ in sign. Apple's hardware gives the "
           "dividend's, as we do; PyTorch gives the divisor's";
  return "an index is out of range. We read 0 or drop the write; only the "
         "first has been seen on a device";
}

StringRef findNanHazard(Operation *op) {
  return llvm::StringSwitch<StringRef>(op->getName().stripDialect())
      .Case("clamp", "it is given a NaN, which Apple's hardware turns into the "
                     "lower bound")
      .Case("relu", "it is given a NaN, which a device may turn into 0")
      .Cases({"arg_sort", "bottom_k", "sort", "top_k"},
             "it is given a NaN, whose place in a device's order is not known")
      .Default("");
}

} // namespace mps::debug
