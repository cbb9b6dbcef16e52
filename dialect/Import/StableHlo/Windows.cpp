// Reductions over windows, and the gradient of pooling.

#include "dialect/Import/StableHlo/Formulas.h"

using namespace mlir;

namespace mps::stablehlo {

/// Up to this many, each cell of a window is a slice of its own.
static constexpr int64_t fewTaps = 16;
static constexpr int64_t maxSelectedTaps = 1024;

namespace {

/// Each list has an entry for each axis.
struct Windows {
  int64_t countTaps() const {
    uint64_t count = 1;
    for (int64_t size : sizes)
      count = llvm::SaturatingMultiply<uint64_t>(count, size);
    return static_cast<int64_t>(std::min<uint64_t>(count, INT64_MAX));
  }
  int64_t getSpan(int64_t axis) const {
    return (sizes[axis] - 1) * dilations[axis] + 1;
  }
  bool moves(int64_t axis) const {
    return sizes[axis] > 1 || strides[axis] > 1;
  }

  Term pad(Term x, Term fill) const {
    GraphBuilder &builder = x.getBuilder();
    return padFully(x, fill, builder.ints(takeAlternate(padding, 0)),
                    builder.ints(takeAlternate(padding, 1)),
                    llvm::map_to_vector(baseDilations,
                                        [](int64_t rate) { return rate - 1; }));
  }
  /// How many fit in the padded extent of an axis.
  Term count(Term extent, int64_t axis) const {
    return atLeast(extent + Extent(strides[axis] - getSpan(axis)), 0) /
           Extent(strides[axis]);
  }
  /// One cell of every window. The taps are in row-major order.
  Term takeTap(Term padded, int64_t tap) const {
    for (int64_t axis : llvm::reverse(llvm::seq(padded.rank()))) {
      int64_t start = tap % sizes[axis] * dilations[axis];
      tap /= sizes[axis];
      if (moves(axis))
        padded = padded.slice(
            axis, start,
            atLeast(
                (count(padded.dim(axis), axis) - 1) * Extent(strides[axis]) + 1,
                0) +
                Extent(start),
            strides[axis]);
    }
    return padded;
  }

  Shape sizes, strides, baseDilations, dilations, padding;
};

} // namespace

static Windows readWindows(Instruction &op) {
  int64_t rank = op.input(0).rank();
  return {op.getInts("window_dimensions", rank, 1),
          op.getInts("window_strides", rank, 1, 1),
          op.getInts("base_dilations", rank, 1, 1),
          op.getInts("window_dilations", rank, 1, 1),
          op.getInts("padding", 2 * rank, INT32_MIN, 0)};
}

/// JAX spells a scan as windows that each reach back to the start, or on to the
/// end. Gives its axis and whether it is reversed.
static std::optional<std::pair<int64_t, bool>> findScan(const Windows &windows,
                                                        Term x) {
  Shape ones(x.rank(), 1), padding(2 * x.rank(), 0);
  if (x.rank() == 0 || windows.strides != ones || windows.dilations != ones ||
      windows.baseDilations != ones)
    return std::nullopt;
  int64_t axis = llvm::max_element(windows.sizes) - windows.sizes.begin(),
          size = windows.sizes[axis];
  bool isReversed = windows.padding[2 * axis] == 0;
  padding[2 * axis + isReversed] = size - 1;
  if (windows.countTaps() != size || size != x.extent(axis) ||
      windows.padding != padding)
    return std::nullopt;
  return std::pair(axis, isReversed);
}

static Terms scan(const Body &body, Terms inputs, ArrayRef<Term> initial,
                  int64_t axis, bool isReversed) {
  GraphBuilder &builder = inputs[0].getBuilder();
  StringRef combiner = body.getCombiner();
  if (isIdentity(combiner, initial[0]) && !isBool(inputs[0]) &&
      inputs.size() == 1)
    return inputs[0].apply(
        combiner == "add" ? "cumulative_sum" : "cumulative_product",
        builder.ints(axis), builder.flag("reverse", isReversed));
  // Each round doubles how far an element has looked.
  int64_t size = inputs[0].extent(axis), rank = inputs[0].rank();
  for (int64_t reach = 1; reach < size; reach *= 2) {
    Shape before(rank, 0);
    before[axis] = isReversed ? -reach : reach;
    Terms moved;
    for (auto [x, fill] : llvm::zip(inputs, initial))
      moved.push_back(padFully(x, fill, builder.ints(before),
                               -builder.ints(before), Shape(rank, 0)));
    inputs = isReversed ? combine(body, inputs, moved)
                        : combine(body, moved, inputs);
  }
  return combine(body, initial, inputs);
}

/// The op's first operands are `count` inputs and their initial values.
static Terms reduceWindows(Instruction &op, const Body &body, size_t count,
                           const Windows &windows) {
  require(count > 0, "has too few operands");
  GraphBuilder &builder = op.builder;
  int64_t rank = op.input(0).rank();
  Terms inputs, initial;
  for (unsigned i : llvm::seq(count)) {
    inputs.push_back(body.promote(op.input(i).ofRank(rank), i));
    initial.push_back(body.promote(op.input(count + i).ofRank(0), i));
  }
  int64_t tapCount = windows.countTaps();
  if (auto found = findScan(windows, inputs[0]); found && tapCount > fewTaps)
    return scan(body, inputs, initial, found->first, found->second);

  for (auto [x, fill] : llvm::zip(inputs, initial))
    x = windows.pad(x, fill);
  if (tapCount <= fewTaps) {
    Terms running = initial;
    for (int64_t tap : llvm::seq(tapCount))
      running = combine(body, running, llvm::map_to_vector(inputs, [&](Term x) {
                          return windows.takeTap(x, tap);
                        }));
    return running;
  }

  Shape tapAxes;
  for (int64_t axis : llvm::seq(rank)) {
    if (!windows.moves(axis))
      continue;
    int64_t place = axis + std::ssize(tapAxes);
    Term starts = builder.range(windows.count(inputs[0].dim(place), axis));
    Term cells =
        starts.unsqueeze(1) * Extent(windows.strides[axis]) +
        builder.range(windows.sizes[axis]) * Extent(windows.dilations[axis]);
    for (Term &x : inputs)
      x = x.gather(cells, place);
    tapAxes.push_back(place + 1);
  }
  return reduceAxes(body, inputs, initial, tapAxes);
}

static Terms convertDynamicReduceWindow(Instruction &op) {
  size_t count = op.getResultTypes().size();
  int64_t rank = op.input(0).rank();
  auto read = [&](size_t index, int64_t size, int64_t lowest) {
    Shape list = op.getKnownInput(2 * count + index);
    require(std::ssize(list) == size &&
                llvm::all_of(list,
                             [&](int64_t entry) {
                               return entry >= lowest && entry <= INT32_MAX;
                             }),
            "its window is not valid");
    return list;
  };
  return reduceWindows(op, op.getFunction(op.getWord("called_computations")),
                       count,
                       {read(0, rank, 1), read(1, rank, 1), read(2, rank, 1),
                        read(3, rank, 1), read(4, 2 * rank, INT32_MIN)});
}

/// For windows that tile the input, where each cell can ask its one window.
static Term spreadToChosen(const Body &chooser, const Windows &windows, Term x,
                           Term gradient) {
  GraphBuilder &builder = x.getBuilder();
  Type word = getSi32(builder.getContext());
  Term best = windows.takeTap(x, 0),
       chosen = builder.scalar(0, word).broadcast({best.dims()});
  for (int64_t tap = 1; tap < windows.countTaps(); ++tap) {
    Term other = windows.takeTap(x, tap),
         stays = combine(chooser, best, other)[0];
    best = select(stays, best, other);
    chosen = select(stays, chosen, static_cast<double>(tap));
  }
  // Each axis that moves becomes two: the windows, and the cells of one.
  IntList split, taps, covered;
  for (int64_t axis : llvm::seq(x.rank())) {
    split.append(gradient.dim(axis));
    taps.append(1);
    covered.append(gradient.dim(axis) * Extent(windows.sizes[axis]));
    if (windows.moves(axis)) {
      split.append(1);
      taps.append(windows.sizes[axis]);
    }
  }
  Term own = builder.range(windows.countTaps()).cast(word).reshape(taps);
  Term y = select(chosen.reshape(split) == own, gradient.reshape(split), 0)
               .reshape(covered);
  for (int64_t axis : llvm::seq(x.rank()))
    if (Term rest = x.dim(axis) - y.dim(axis);
        windows.moves(axis) && rest.getIntegers() != Shape{0})
      y = y.pad(axis, 0, rest);
  return y;
}

static Terms convertSelectAndScatter(Instruction &op) {
  Term x = op.input(0), gradient = op.input(1).ofRank(x.rank()),
       initial = op.input(2).ofRank(0);
  Windows windows = readWindows(op);
  if (windows.countTaps() > maxSelectedTaps)
    refuse("a window of more than " + Twine(maxSelectedTaps) + " cells");
  Shape axes = axesBetween(0, x.rank());
  Term size = countElements(x, axes), count = countElements(gradient, axes);
  bool isPadded = windows.padding != Shape(2 * x.rank(), 0);
  Body chooser = op.getRegion(0), adder = op.getRegion(1);
  if (!isPadded && windows.sizes == windows.strides &&
      adder.getCombiner() == "add" && isIdentity("add", initial))
    return spreadToChosen(chooser, windows, x, gradient);
  // The padding is never chosen.
  Term places = op.builder.range(size).reshape({x.dims()});
  places = windows.pad(places, places.constant(-1));
  Term cells = windows.pad(x, x.constant(0));

  Term best = windows.takeTap(cells, 0), place = windows.takeTap(places, 0);
  for (int64_t tap = 1; tap < windows.countTaps(); ++tap) {
    Term other = windows.takeTap(cells, tap),
         otherPlace = windows.takeTap(places, tap),
         stays = combine(chooser, best, other)[0];
    if (isPadded)
      stays = (otherPlace < 0) | ((place >= 0) & stays);
    best = select(stays, best, other);
    place = select(stays, place, otherPlace);
  }
  return scatterRows(op.builder, adder, initial.broadcast({size}),
                     place.reshape({count, 1}), gradient.reshape({count, 1}),
                     /*areUnique=*/false)[0]
      .reshape({x.dims()});
}

void addWindows(RuleTable &table) {
  table["@stablehlo.dynamic_reduce_window"] = {convertDynamicReduceWindow};
  table["stablehlo.reduce_window"] = {[](Instruction &op) {
    return reduceWindows(op, op.getRegion(0), op.inputs().size() / 2,
                         readWindows(op));
  }};
  table["stablehlo.select_and_scatter"] = {convertSelectAndScatter};
}

} // namespace mps::stablehlo
