// Gathers and scatters. Both see the operand as rows: its indexed axes are
// merged into one, and those that are taken whole follow.

#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/StableHlo/Formulas.h"

using namespace mlir;

namespace mps::stablehlo {

namespace {

/// The dimension numbers, under one set of names. The "outer" tensor is a
/// gather's result or a scatter's updates.
struct Numbers {
  Numbers(StringRef text, ArrayRef<StringRef> keys, Term x, Term indices,
          int64_t outerRank);

  /// Of the outer tensor.
  Shape windowAxes, entryAxes;
  /// Of the operand. Those that are kept match `windowAxes` in order.
  Shape keptAxes, batchAxes, startAxes;
  /// The indices as [entry..., start], and where `batchAxes` lie in them.
  Term starts;
  Shape startBatchAxes;
};

struct Rows {
  /// The operand's axes, with the indexed ones first.
  Shape order;
  /// The outer tensor's axes as [entry..., cell..., whole...].
  Shape outerOrder;
  int64_t indexedCount = 0;
  /// [entry..., cell...], and -1 outside the operand.
  Term offsets;

  Term arrange(Term x) const {
    return x.permute(order).reshape(
        {countElements(x, ArrayRef(order).take_front(indexedCount)),
         getExtents(x, ArrayRef(order).drop_front(indexedCount))});
  }
};

} // namespace

Numbers::Numbers(StringRef text, ArrayRef<StringRef> keys, Term x, Term indices,
                 int64_t outerRank)
    : windowAxes(checkAxes(getField(text, keys[0]), outerRank)),
      entryAxes(getOtherAxes(outerRank, windowAxes)),
      batchAxes(getField(text, keys[2])), startAxes(getField(text, keys[4])),
      startBatchAxes(getField(text, keys[3])) {
  keptAxes = getOtherAxes(
      x.rank(),
      checkAxes(joinAxes({getField(text, keys[1]), batchAxes}), x.rank()));
  checkAxes(joinAxes({startAxes, batchAxes}), x.rank());
  Shape stated = getField(text, "index_vector_dim");
  int64_t vectorAxis = stated.empty() ? 0 : stated[0];
  checkAxes(joinAxes({startBatchAxes, {vectorAxis}}), indices.rank() + 1);
  starts = toPosition(vectorAxis == indices.rank()
                          ? indices.unsqueeze(-1)
                          : indices.moveAxis(vectorAxis, -1));
  for (int64_t &axis : startBatchAxes)
    axis -= axis > vectorAxis;
  checkAxes(startBatchAxes, starts.rank() - 1);
  require(llvm::is_sorted(windowAxes) && keptAxes.size() == windowAxes.size() &&
              std::ssize(entryAxes) == starts.rank() - 1 &&
              batchAxes.size() == startBatchAxes.size() &&
              areCompatible(starts.extent(-1), std::ssize(startAxes)),
          "its dimension numbers do not fit its operands");
}

/// `sizes` has the window's extent for each axis of `x`. A gather moves its
/// windows inside, where a scatter drops what lies outside.
static Rows findRows(const Numbers &numbers, Term x, ArrayRef<Term> sizes,
                     ArrayRef<int64_t> wholeAxes, bool clamps) {
  GraphBuilder &builder = x.getBuilder();
  Shape indexed = getOtherAxes(x.rank(), wholeAxes), cellAxes, wholeOuter;
  Rows rows{joinAxes({indexed, Shape(wholeAxes)}), numbers.entryAxes,
            std::ssize(indexed)};
  int64_t entryRank = std::ssize(numbers.entryAxes);
  IntList shape = getExtents(numbers.starts, axesBetween(0, entryRank));
  for (auto [axis, outer] : llvm::zip(numbers.keptAxes, numbers.windowAxes)) {
    if (llvm::is_contained(wholeAxes, axis)) {
      wholeOuter.push_back(outer);
      continue;
    }
    cellAxes.push_back(axis);
    rows.outerOrder.push_back(outer);
    shape.append(sizes[axis]);
  }
  rows.outerOrder.append(wholeOuter);

  int64_t rank = entryRank + std::ssize(cellAxes);
  auto countAlong = [&](Term extent, int64_t place) {
    return builder.range(extent).unsqueeze(axesBetween(1, rank - place));
  };
  auto findIn = [](ArrayRef<int64_t> list, int64_t axis) {
    const int64_t *found = llvm::find(list, axis);
    return found == list.end() ? -1 : found - list.begin();
  };
  Term zero = builder.scalar(0, builder.getSi64()), offsets = zero, isInside;
  for (int64_t axis : indexed) {
    Term extent = x.dim(axis).reshape({}), place = zero;
    if (int64_t i = findIn(numbers.startAxes, axis); i >= 0) {
      place = numbers.starts.slice(-1, i, i + 1)
                  .squeeze(-1)
                  .unsqueeze(axesBetween(entryRank, rank));
      if (clamps)
        place = atLeast(minimum(place, extent - sizes[axis].reshape({})), 0);
    } else if (i = findIn(numbers.batchAxes, axis); i >= 0) {
      place = countAlong(numbers.starts.dim(numbers.startBatchAxes[i]),
                         numbers.startBatchAxes[i]);
    }
    if (int64_t i = findIn(cellAxes, axis); i >= 0)
      place = place + countAlong(sizes[axis], entryRank + i);
    offsets = axis == indexed.front() ? place : offsets * extent + place;
    // The op itself drops what is outside a single axis.
    if (!clamps && indexed.size() > 1) {
      Term fits = (place >= 0) & (place < extent);
      isInside = isInside ? isInside & fits : fits;
    }
  }
  rows.offsets =
      (isInside ? select(isInside, offsets, -1) : offsets).broadcast(shape);
  return rows;
}

static Terms gather(Instruction &op, Term sliceSizes) {
  Term x = op.input(0);
  Numbers numbers(op.getStruct("dimension_numbers"),
                  {"offset_dims", "collapsed_slice_dims",
                   "operand_batching_dims", "start_indices_batching_dims",
                   "start_index_map"},
                  x, op.input(1), std::ssize(op.getResultShape()));
  require(sliceSizes.ofRank(1).extent(0) == x.rank(),
          "needs a size for each axis");
  Terms sizes;
  for (int64_t axis : llvm::seq(x.rank()))
    sizes.push_back(sliceSizes.at(axis).toIndex());
  Shape wholeAxes;
  for (auto [axis, outer] : llvm::zip(numbers.keptAxes, numbers.windowAxes)) {
    if (int64_t extent = op.getResultShape()[outer]; extent != dynamic)
      sizes[axis] = op.builder.ints(extent);
    if (llvm::is_contained(numbers.startAxes, axis))
      continue;
    wholeAxes.push_back(axis);
    if (sizes[axis].getIntegers() != Shape{x.extent(axis)})
      x = x.slice(axis, 0, sizes[axis]);
  }
  Rows rows = findRows(numbers, x, sizes, wholeAxes, /*clamps=*/true);
  return unpermute(rows.arrange(x).gather(rows.offsets, 0), rows.outerOrder);
}

static std::optional<ScatterMode> findMode(StringRef combiner, Term x) {
  if (isBool(x))
    return llvm::StringSwitch<std::optional<ScatterMode>>(combiner)
        .Case("second", ScatterMode::set)
        .Cases({"add", "maximum", "or"}, ScatterMode::max)
        .Cases({"and", "minimum", "multiply"}, ScatterMode::min)
        .Default(std::nullopt);
  if (isComplex(x) && combiner.ends_with("imum"))
    return std::nullopt;
  return llvm::StringSwitch<std::optional<ScatterMode>>(combiner)
      .Case("second", ScatterMode::set)
      .Case("add", ScatterMode::add)
      .Case("subtract", ScatterMode::sub)
      .Case("multiply", ScatterMode::mul)
      .Case("maximum", ScatterMode::max)
      .Case("minimum", ScatterMode::min)
      .Default(std::nullopt);
}

/// `offsets` is a vector, with a row of `updates` for each entry.
static Term scatterBy(ScatterMode mode, Term x, Term offsets, Term updates) {
  if (isBool(x)) {
    Type byte = x.getBuilder().getIntegerType(8, /*isSigned=*/false);
    return scatterBy(mode, x.cast(byte), offsets, updates.cast(byte))
        .castLike(x);
  }
  return scatterKeepingNans(
      [&](Term base, Term terms, NamedAttribute attribute) {
        return base.apply("scatter", {terms, offsets, x.getBuilder().ints(0)},
                          attribute);
      },
      x, updates, mode);
}

Terms scatterRows(ImportBuilder &builder, const Body &body, Terms inputs,
                  Term offsets, Terms updates, bool areUnique) {
  for (unsigned i : llvm::seq(inputs.size())) {
    inputs[i] = body.promote(inputs[i], i);
    updates[i] = body.promote(updates[i], i);
  }
  auto applyOnce = [&](ArrayRef<Term> current, Term rows,
                       ArrayRef<Term> given) {
    Terms old =
        llvm::map_to_vector(current, [&](Term x) { return x.gather(rows, 0); });
    Terms next = combine(body, old, given);
    for (auto [result, x] : llvm::zip(next, current))
      result = scatterBy(ScatterMode::set, x, rows, result);
    return next;
  };
  std::optional<ScatterMode> mode = findMode(body.getCombiner(), inputs[0]);
  if (mode || areUnique) {
    Term count = countElements(offsets, {0, 1});
    for (Term &update : updates)
      update = update.reshape(
          {count, getExtents(update, axesBetween(2, update.rank()))});
    if (mode && inputs.size() == 1)
      return scatterBy(*mode, inputs[0], offsets.reshape({count}), updates[0]);
    return applyOnce(inputs, offsets.reshape({count}), updates);
  }
  return buildLoop(
      builder, offsets.dim(0), {}, inputs,
      [&](Term entry, Term, ArrayRef<Term> current) {
        Terms own = llvm::map_to_vector(
            updates, [&](Term update) { return update.gather(entry, 0); });
        return Trip{{}, applyOnce(current, offsets.gather(entry, 0), own), {}};
      });
}

static Terms convertScatter(Instruction &op) {
  size_t count = op.inputs().size() / 2;
  require(count > 0 && op.inputs().size() % 2 == 1, "has too few operands");
  Term x = op.input(0), first = op.input(count + 1);
  Numbers numbers(op.getStruct("scatter_dimension_numbers"),
                  {"update_window_dims", "inserted_window_dims",
                   "input_batching_dims", "scatter_indices_batching_dims",
                   "scatter_dims_to_operand_dims"},
                  x, op.input(count), first.rank());
  Terms sizes(x.rank(), op.builder.ints(1));
  Shape wholeAxes;
  for (auto [axis, outer] : llvm::zip(numbers.keptAxes, numbers.windowAxes)) {
    sizes[axis] = first.dim(outer);
    if (!llvm::is_contained(numbers.startAxes, axis) &&
        x.extent(axis) != dynamic && x.extent(axis) == first.extent(outer))
      wholeAxes.push_back(axis);
  }
  Rows rows = findRows(numbers, x, sizes, wholeAxes, /*clamps=*/false);
  int64_t entryRank = std::ssize(numbers.entryAxes);
  IntList shape = {
      countElements(rows.offsets, axesBetween(0, entryRank)),
      countElements(rows.offsets, axesBetween(entryRank, rows.offsets.rank()))};
  Terms inputs, updates;
  for (size_t i : llvm::seq(count)) {
    inputs.push_back(rows.arrange(op.input(i).ofRank(x.rank())));
    updates.push_back(op.input(count + 1 + i)
                          .ofRank(first.rank())
                          .permute(rows.outerOrder)
                          .reshape({shape, getExtents(x, wholeAxes)}));
  }
  Terms results = scatterRows(op.builder, op.getRegion(0), inputs,
                              rows.offsets.reshape(shape), updates,
                              op.getFlag("unique_indices") || entryRank == 0);
  for (Term &result : results)
    result = unpermute(result.reshape(getExtents(x, rows.order)), rows.order);
  return results;
}

void addIndexing(RuleTable &table) {
  table["stablehlo.dynamic_gather"] = {
      [](Instruction &op) { return gather(op, op.input(2)); }, RuleKind::Moves};
  table["stablehlo.gather"] = {
      [](Instruction &op) {
        return gather(op, op.builder.ints(op.getInts("slice_sizes",
                                                     op.input(0).rank(), 0)));
      },
      RuleKind::Moves};
  table["stablehlo.scatter"] = {convertScatter};
}

} // namespace mps::stablehlo
