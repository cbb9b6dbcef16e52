#include "dialect/Builder/Failure.h"
#include "dialect/Builder/Formulas.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace mps {

/// A label for each axis. Those of an ellipsis are the characters below
/// maxRank, counted from its end so that they broadcast.
static std::string getLabels(StringRef term, int64_t ellipsisRank) {
  auto [head, tail] = term.split("...");
  require(llvm::all_of(head, llvm::isAlpha) &&
              llvm::all_of(tail, llvm::isAlpha) && ellipsisRank >= 0,
          "the term '" + term + "' does not fit");
  std::string labels = head.str();
  for (int64_t i = term.contains("...") ? ellipsisRank : 0; i > 0; --i)
    labels.push_back(static_cast<char>(i));
  return labels + tail.str();
}

namespace {

/// An operand of Einsum.
struct Labelled {
  bool has(char label) const { return labels.find(label) != std::string::npos; }

  void sumOver(size_t axis) {
    tensor = tensor.sum(axis).squeeze(axis);
    labels.erase(axis, 1);
  }

  void takeDiagonals() {
    for (size_t axis = labels.size(); axis-- > 0;) {
      size_t first = labels.find(labels[axis]);
      if (first == axis)
        continue;
      tensor =
          select(tensor.positions(first) == tensor.positions(axis), tensor, 0);
      sumOver(axis);
    }
  }

  void keepOnly(StringRef needed) {
    for (size_t axis = labels.size(); axis-- > 0;)
      if (!needed.contains(labels[axis]))
        sumOver(axis);
  }

  Term arrange(StringRef order) const {
    Shape permutation;
    for (char label : order) {
      require(has(label), "the output has a label that no input has");
      permutation.push_back(labels.find(label));
    }
    return tensor.permute(permutation);
  }

  Term tensor;
  std::string labels;
};

} // namespace

/// One batched matrix product, which sums over the labels that are not needed.
static Labelled contract(Labelled lhs, Labelled rhs,
                         const std::string &needed) {
  lhs.keepOnly(needed + rhs.labels);
  rhs.keepOnly(needed + lhs.labels);
  std::string batch, inner, rows, columns;
  for (char label : lhs.labels) {
    std::string &shared = StringRef(needed).contains(label) ? batch : inner;
    (rhs.has(label) ? shared : rows).push_back(label);
  }
  llvm::copy_if(rhs.labels, std::back_inserter(columns),
                [&](char label) { return !lhs.has(label); });
  Term x = lhs.arrange(batch + rows + inner),
       y = rhs.arrange(batch + columns + inner);
  // An extent of 1 broadcasts even where it is summed over.
  ArrayRef<int64_t> depths = x.shape().take_back(inner.size());
  if (depths != y.shape().take_back(inner.size()) ||
      llvm::is_contained(depths, dynamic)) {
    x = x.broadcast({y.dims(y.rank() - std::ssize(inner))});
    y = y.broadcast({x.dims(x.rank() - std::ssize(inner))});
  }
  int64_t batchRank = std::ssize(batch);
  auto flatten = [&](Term operand, int64_t outerRank) {
    return operand.reshape(
        {operand.dims(0, batchRank),
         operand.dims(batchRank, batchRank + outerRank).product(),
         operand.dims(batchRank + outerRank).product()});
  };
  Term product = multiplyMatrices(flatten(x, rows.size()),
                                  flatten(y, columns.size()).moveAxis(-1, -2));
  return {product.reshape({product.dims(0, batchRank),
                           x.dims(batchRank, batchRank + rows.size()),
                           y.dims(batchRank, batchRank + columns.size())}),
          batch + rows + columns};
}

Term einsum(std::string equation, ArrayRef<Term> inputs) {
  llvm::erase(equation, ' ');
  auto [left, right] = StringRef(equation).split("->");
  SmallVector<StringRef> terms;
  left.split(terms, ',');
  require(terms.size() == inputs.size(), "needs a term for each input");

  SmallVector<Labelled> operands;
  int64_t ellipsisRank = 0;
  for (auto [term, input] : llvm::zip(terms, inputs)) {
    int64_t unnamed = input.rank() - llvm::count_if(term, llvm::isAlpha);
    ellipsisRank = std::max(ellipsisRank, unnamed);
    operands.push_back({input.widen(), getLabels(term, unnamed)});
    input.ofRank(operands.back().labels.size());
    operands.back().takeDiagonals();
  }
  std::string output = getLabels(right, ellipsisRank);
  if (!StringRef(equation).contains("->")) {
    output = getLabels("...", ellipsisRank);
    for (char label = 'A'; label <= 'z'; ++label)
      if (left.count(label) == 1)
        output.push_back(label);
  }

  Labelled result = operands.front();
  for (size_t i = 1; i < operands.size(); ++i) {
    std::string needed = output;
    for (const Labelled &later : ArrayRef(operands).drop_front(i + 1))
      needed += later.labels;
    result = contract(result, operands[i], needed);
  }
  result.keepOnly(output);
  return result.arrange(output).castLike(inputs.front());
}

} // namespace mps
