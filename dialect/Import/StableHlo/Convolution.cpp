#include "dialect/Import/StableHlo/Formulas.h"
#include "dialect/Import/Windows.h"

using namespace mlir;

namespace mps::stablehlo {

/// From a part such as "[b, 0, 1, f]", the axes in the order `first`, `second`
/// and then the spatial ones.
static Shape readLayout(StringRef &text, StringRef first, StringRef second,
                        int64_t rank) {
  StringRef list;
  std::tie(list, text) = text.split('[').second.split(']');
  SmallVector<StringRef> letters;
  for (StringRef letter : llvm::split(list, ','))
    letters.push_back(letter.trim());
  require(std::ssize(letters) == rank, "its dimension numbers do not fit");
  Shape order;
  for (int64_t i : llvm::seq(rank)) {
    std::string wanted =
        i < 2 ? (i == 0 ? first : second).str() : std::to_string(i - 2);
    order.push_back(llvm::find(letters, wanted) - letters.begin());
  }
  return checkAxes(order, rank);
}

namespace {

/// On [batch, channel, spatial...] and [filter, channel, spatial...].
struct Convolver {
  Term run(Term x, Term weights) const;
  Term runTransposed(Term x, Term weights) const;
  Term runAsProduct(Term x, Term weights) const;

  Sliding sliding;
  Shape inputDilations;
  int64_t groups;
};

} // namespace

/// A dilated input is what the gradient of a strided convolution has. Null if
/// this is no such gradient.
Term Convolver::runTransposed(Term x, Term weights) const {
  Shape ones(inputDilations.size(), 1), spatial = axesBetween(2, x.rank());
  if (inputDilations == ones || sliding.strides != ones)
    return {};
  Sliding forward{inputDilations, sliding.dilations, {}, {}};
  for (auto [i, axis] : llvm::enumerate(spatial)) {
    if (weights.extent(axis) < 1 || x.extent(axis) == 0)
      return {};
    int64_t reach = (weights.extent(axis) - 1) * sliding.dilations[i];
    forward.before.push_back(reach - sliding.before[i]);
    forward.after.push_back(reach - sliding.after[i]);
    if (forward.before.back() < 0)
      return {};
  }
  IntList taps = getExtents(weights, spatial);
  Term own = weights.dim(0) / Extent(groups);
  Term swapped = weights.apply("reverse", x.getBuilder().ints(spatial))
                     .reshape({groups, own, weights.dim(1), taps})
                     .moveAxis(1, 2)
                     .reshape({weights.dim(1) * Extent(groups), own, taps});
  return convolveTransposed(x, swapped, forward, groups, {},
                            Shape(spatial.size(), 0));
}

/// The gradient for a convolution's weights has few windows, each about as
/// large as the input, and is faster as one matmul. Null for any other
/// convolution.
Term Convolver::runAsProduct(Term x, Term weights) const {
  constexpr int64_t maxWindowCount = 7;
  GraphBuilder &builder = x.getBuilder();
  Shape spatial = axesBetween(2, x.rank()), counts;
  if (groups != 1 || inputDilations != Shape(spatial.size(), 1))
    return {};
  for (auto [i, axis] : llvm::enumerate(spatial)) {
    if (x.extent(axis) == dynamic || weights.extent(axis) < 1)
      return {};
    int64_t room = x.extent(axis) + sliding.before[i] + sliding.after[i] -
                   (weights.extent(axis) - 1) * sliding.dilations[i] - 1;
    counts.push_back(room / sliding.strides[i] + 1);
    if (room < 0 ||
        counts.back() > std::min(maxWindowCount, weights.extent(axis) - 1))
      return {};
  }
  // From [channel, spatial..., batch] to [channel, tap, window, ..., batch].
  Term cells = x.moveAxis(0, -1);
  Shape depthAxes = {0}, rowAxes;
  for (auto [i, axis] : llvm::enumerate(spatial)) {
    Term taps = builder.range(weights.dim(axis)) * Extent(sliding.dilations[i]);
    depthAxes.push_back(2 * axis - 3);
    rowAxes.push_back(2 * axis - 2);
    cells =
        cells.gather(taps.unsqueeze(1) - Extent(sliding.before[i]) +
                         builder.range(counts[i]) * Extent(sliding.strides[i]),
                     depthAxes.back());
  }
  rowAxes.push_back(cells.rank() - 1);
  Term depth = countElements(cells, depthAxes);
  Term y = matmul(cells.permute(joinAxes({depthAxes, rowAxes}))
                      .reshape({depth, countElements(cells, rowAxes)}),
                  weights.moveAxis(0, -1).reshape({depth, weights.dim(0)}),
                  /*transposeLhs=*/true);
  return y.reshape({counts, x.dim(0), weights.dim(0)})
      .moveAxis(-2, 0)
      .moveAxis(-1, 1);
}

Term Convolver::run(Term x, Term weights) const {
  if (isComplex(x)) {
    Term a = getReal(x), b = getImaginary(x), c = getReal(weights),
         d = getImaginary(weights);
    return makeComplex(run(a, c) - run(b, d), run(a, d) + run(b, c));
  }
  if (Term y = runTransposed(x, weights))
    return y;
  if (Term y = runAsProduct(x, weights))
    return y;
  // The op itself pads, but neither crops nor dilates its input.
  Sliding rest = sliding;
  Shape before(2, 0), after(2, 0), gaps(2, 0);
  for (auto [i, rate] : llvm::enumerate(inputDilations)) {
    gaps.push_back(rate - 1);
    bool crops = rest.before[i] < 0 || rest.after[i] < 0;
    before.push_back(crops ? std::exchange(rest.before[i], 0) : 0);
    after.push_back(crops ? std::exchange(rest.after[i], 0) : 0);
  }
  GraphBuilder &builder = x.getBuilder();
  return convolveWindows(padFully(x, x.constant(0), builder.ints(before),
                                  builder.ints(after), gaps),
                         weights, rest, groups);
}

/// The type in which the products are added up without loss.
static Type getWorkingType(Instruction &op) {
  Type result = op.getResultElement();
  if (!result.isInteger())
    return getProductType(op);
  for (Term x : op.inputs().take_front(2))
    if (!x.type().isInteger() || getBitWidth(x.type()) > 16)
      refuse("integers of more than 16 bits");
  return op.builder.getF64Type();
}

/// `padding` has two entries for each spatial axis.
static Terms convolve(Instruction &op, ArrayRef<int64_t> padding) {
  Term x = op.input(0).ofRank(2, maxRank),
       weights = op.input(1).ofRank(x.rank());
  int64_t rank = x.rank(), count = rank - 2;
  require(std::ssize(padding) == 2 * count &&
              llvm::all_of(padding, llvm::isInt<32>),
          "its padding is not valid");
  StringRef layouts = op.getStruct("dimension_numbers");
  Type type = getWorkingType(op);
  x = x.cast(type).permute(readLayout(layouts, "b", "f", rank));
  weights = weights.cast(type).permute(readLayout(layouts, "o", "i", rank));
  Shape resultOrder = readLayout(layouts, "b", "f", rank);

  Convolver convolver{{op.getInts("window_strides", count, 1, 1),
                       op.getInts("rhs_dilation", count, 1, 1),
                       takeAlternate(padding, 0), takeAlternate(padding, 1)},
                      op.getInts("lhs_dilation", count, 1, 1),
                      op.getInt("feature_group_count")};
  for (auto [i, flips] :
       llvm::enumerate(op.getInts("window_reversal", count, 0, 0)))
    if (flips)
      weights = weights.reverse(static_cast<int64_t>(i) + 2);
  int64_t batchGroups = op.getInt("batch_group_count");
  require(std::min(batchGroups, convolver.groups) == 1 &&
              std::max(batchGroups, convolver.groups) <= INT32_MAX,
          "its group counts are not valid");
  if (batchGroups > 1) {
    IntList spatial = getExtents(x, axesBetween(2, rank));
    Term batch = x.dim(0) / Extent(batchGroups);
    x = x.reshape({batchGroups, batch, x.dim(1), spatial})
            .moveAxis(0, 1)
            .reshape({batch, x.dim(1) * Extent(batchGroups), spatial});
    convolver.groups = batchGroups;
  }
  if (llvm::is_contained(op.getResultShape(), 0))
    return x.constant(0).broadcast(op.getStaticResultShape());
  if (count > 3)
    refuse("more than three spatial axes");

  Term y = count > 0 ? convolver.run(x, weights)
                     : Convolver{{{1}, {1}, {0}, {0}}, {1}, convolver.groups}
                           .run(x.unsqueeze(2), weights.unsqueeze(2))
                           .squeeze(2);
  // Integers wrap, where a cast from a float would saturate.
  return unpermute(op.getResultElement().isInteger() ? y.toIndex() : y,
                   resultOrder);
}

void addConvolutions(RuleTable &table) {
  table["stablehlo.convolution"] = {[](Instruction &op) {
    int64_t count = op.input(0).ofRank(2, maxRank).rank() - 2;
    return convolve(op, op.getInts("padding", 2 * count, INT32_MIN, 0));
  }};
  table["stablehlo.dynamic_conv"] = {
      [](Instruction &op) { return convolve(op, op.getKnownInput(2)); }};
}

} // namespace mps::stablehlo
