#include "dialect/IR/StructureOps.h"
#include "dialect/Import/StableHlo/Formulas.h"
#include "dialect/Import/StableHlo/Scope.h"

using namespace mlir;

namespace mps::stablehlo {

static Terms convertConstant(Instruction &op) {
  Attribute value = op.getAttribute("value");
  if (TypedAttr known = op.source.weights[op.op])
    return op.builder.constant(known);
  require(op.getResultTypes().size() == 1, "needs one result");
  Term x =
      readConstant(op.builder, value, op.getResultTypes()[0], op.source.owner);
  if (auto constant = x.getValue().getDefiningOp<ConstantOp>())
    op.source.weights[op.op] = constant.getValue();
  return x;
}

/// The result's shape: the operand `index` if the op is dynamic.
static IntList getTargetShape(Instruction &op, size_t index) {
  if (!op.op->getName().stripDialect().starts_with("dynamic_") ||
      !llvm::is_contained(op.getResultShape(), dynamic))
    return op.getStaticResultShape();
  Term given = op.input(index).ofRank(1);
  require(given.extent(0) == std::ssize(op.getResultShape()),
          "needs an extent for each axis");
  IntList shape;
  for (auto [axis, extent] : llvm::enumerate(op.getResultShape()))
    shape.append(extent == dynamic
                     ? IntList(given.at(static_cast<int64_t>(axis)))
                     : IntList(extent));
  return shape;
}

static Terms convertBroadcastInDim(Instruction &op) {
  int64_t rank = std::ssize(op.getResultShape());
  Shape places = op.getAxes("broadcast_dimensions", rank);
  Term x = op.input(0).ofRank(std::ssize(places));
  Shape order = axesBetween(0, x.rank());
  llvm::sort(order,
             [&](int64_t a, int64_t b) { return places[a] < places[b]; });
  // A number stays one, which the compiler then sees through.
  if (x.rank() > 0)
    x = x.permute(order).unsqueeze(getOtherAxes(rank, places));
  return x.broadcast(getTargetShape(op, 1));
}

static Terms convertIota(Instruction &op) {
  Term shape = op.builder.ints(getTargetShape(op, 0));
  int64_t rank = std::ssize(op.getResultShape()),
          axis = checkAxes({op.getInt("iota_dimension")}, rank)[0];
  return op.builder.range(shape.at(axis))
      .unsqueeze(axesBetween(1, rank - axis))
      .cast(op.getResultElement())
      .broadcast({shape});
}

static Terms convertSlice(Instruction &op) {
  Term x = op.input(0);
  Shape starts = op.getInts("start_indices", x.rank(), 0),
        limits = op.getInts("limit_indices", x.rank(), 0),
        strides = op.getInts("strides", x.rank(), 1);
  if (x.rank() == 0)
    return x;
  return x.apply("strided_slice",
                 {op.builder.ints(starts), op.builder.ints(limits),
                  op.builder.ints(strides)});
}

/// The starts from operand `first` on, moved so that a window of `sizes` fits.
static Term clampStarts(Instruction &op, size_t first, Term sizes) {
  Term x = op.input(0);
  require(std::ssize(op.inputs(first)) == x.rank(),
          "needs a start for each axis");
  IntList starts;
  for (Term start : op.inputs(first))
    starts.append(toPosition(start.ofRank(0)));
  return atLeast(minimum(op.builder.ints(starts), x.dims() - sizes), 0);
}

static Terms convertDynamicSlice(Instruction &op) {
  Term x = op.input(0),
       sizes = op.builder.ints(op.getInts("slice_sizes", x.rank(), 0));
  return x.rank() == 0
             ? x
             : x.apply("dynamic_slice", {clampStarts(op, 1, sizes), sizes});
}

static Terms convertDynamicUpdateSlice(Instruction &op) {
  Term x = op.input(0), update = op.input(1).ofRank(x.rank());
  if (x.rank() == 0)
    return update;
  Term starts = clampStarts(op, 2, update.dims());
  return x.apply("strided_slice_update",
                 {update, starts, starts + update.dims(),
                  op.builder.ints(Shape(x.rank(), 1))});
}

static Terms convertPad(Instruction &op) {
  int64_t rank = op.input(0).rank();
  return padFully(
      op.input(0), op.input(1).ofRank(0),
      op.builder.ints(op.getInts("edge_padding_low", rank, INT32_MIN)),
      op.builder.ints(op.getInts("edge_padding_high", rank, INT32_MIN)),
      op.getInts("interior_padding", rank, 0));
}

static Terms convertBitcast(Instruction &op) {
  require(op.getResultTypes().size() == 1, "needs one result");
  Term x = op.input(0);
  Type type = getStorageType(op.getResultTypes()[0], op.builder);
  unsigned from = getBitWidth(x.type()), to = getBitWidth(type);
  if (from == to)
    return x.type().isInteger() && type.isInteger() ? x.cast(type)
                                                    : bitcast(x, type);
  if (std::min(from, to) < 8)
    refuse("elements of less than a byte");
  return from > to ? reinterpret(x.unsqueeze(-1), type)
                   : reinterpret(x, type).squeeze(-1);
}

static Terms convertGetTupleElement(Instruction &op) {
  auto tuple = op.op->getNumOperands() == 1
                   ? dyn_cast<TupleType>(op.op->getOperand(0).getType())
                   : nullptr;
  auto index = static_cast<size_t>(op.getInt("index"));
  require(tuple && index < tuple.size(), "has no such element");
  return Terms(op.inputs(listTensors(tuple.getTypes().take_front(index)).size())
                   .take_front(listTensors(tuple.getType(index)).size()));
}

static Terms convertConstantLike(Instruction &op) {
  auto value = dyn_cast_if_present<TypedAttr>(op.getAttribute("value"));
  require(isa_and_present<FloatAttr, IntegerAttr>(value), "needs a number");
  auto type = RankedTensorType::get({}, value.getType());
  return readConstant(op.builder,
                      DenseElementsAttr::get(type, Attribute(value)), type,
                      op.source.owner)
      .broadcast({op.input(0).dims()});
}

static Terms convertConcatenate(Instruction &op) {
  if (!llvm::all_equal(llvm::map_range(
          listTensors(op.op->getOperandTypes()),
          [](RankedTensorType type) { return type.getElementType(); })))
    refuse("operands of different element types");
  return concat(op.inputs(), op.getInt("dimension"));
}

void addMovement(RuleTable &table) {
  auto add = [&](StringRef name, Conversion conversion) {
    table[("stablehlo." + name).str()] = {std::move(conversion),
                                          RuleKind::Moves};
  };
  add("bitcast_convert", convertBitcast);
  add("broadcast", [](Instruction &op) {
    op.getAttribute("broadcast_sizes");
    return op.input(0).broadcast(getTargetShape(op, 1));
  });
  add("concatenate", convertConcatenate);
  add("constant", convertConstant);
  add("dynamic_pad", [](Instruction &op) {
    return padFully(op.input(0), op.input(1).ofRank(0), op.input(2),
                    op.input(3), op.getKnownInput(4));
  });
  add("dynamic_slice", convertDynamicSlice);
  add("dynamic_update_slice", convertDynamicUpdateSlice);
  add("get_dimension_size", [](Instruction &op) {
    return op.input(0)
        .dim(op.getInt("dimension"))
        .reshape({})
        .cast(op.getResultElement());
  });
  add("get_tuple_element", convertGetTupleElement);
  add("pad", convertPad);
  add("real_dynamic_slice", [](Instruction &op) {
    return op.input(0).apply("strided_slice",
                             {op.input(1), op.input(2), op.input(3)});
  });
  add("reverse", [](Instruction &op) {
    Shape axes = op.getAxes("dimensions", op.input(0).rank());
    return axes.empty() ? op.input(0)
                        : op.input(0).apply("reverse", op.builder.ints(axes));
  });
  add("slice", convertSlice);
  add("transpose", [](Instruction &op) {
    return op.input(0).permute(op.getAxes("permutation", op.input(0).rank()));
  });
  for (StringRef prefix : {"", "dynamic_"}) {
    add((prefix + "broadcast_in_dim").str(), convertBroadcastInDim);
    add((prefix + "reshape").str(), [](Instruction &op) {
      return op.input(0).reshape(getTargetShape(op, 1));
    });
    table[("stablehlo." + prefix + "iota").str()] = {convertIota};
  }
  table["chlo.constant_like"] = {convertConstantLike};
  // One device holds every shard.
  for (StringRef name : {"stablehlo.optimization_barrier", "stablehlo.tuple",
                         "sdy.sharding_constraint", "@Sharding"})
    table[name] = {[](Instruction &op) {
                     op.getAttribute("sharding");
                     return Terms(op.inputs());
                   },
                   RuleKind::Moves};
}

} // namespace mps::stablehlo
