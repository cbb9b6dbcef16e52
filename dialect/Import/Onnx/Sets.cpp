// Ops that find and count equal elements.

#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/Onnx/Node.h"

using namespace mlir;

namespace mps::onnx {

static Term sortPositions(Term keys) {
  return keys.apply("arg_sort", keys.getBuilder().ints(0)).toIndex();
}

/// The order of a matrix's rows, by their first column foremost.
static Term sortRows(ImportBuilder &builder, Term rows) {
  if (rows.extent(1) == 1)
    return sortPositions(rows.squeeze(1));
  return buildLoop(
      builder, rows.dim(1), {}, builder.range(rows.dim(0)),
      [&](Term index, Term, ArrayRef<Term> order) {
        Term column = rows.gather(rows.dim(1).reshape({}) - 1 - index, 1);
        return Trip{
            {},
            order[0].gather(sortPositions(column.gather(order[0], 0)), 0),
            {}};
      })[0];
}

static Terms convertUnique(Node &node) {
  GraphBuilder &builder = node.builder;
  Term x = node.has("axis")
               ? node.input(0)
               : node.input(0).reshape({node.input(0).dims().product()});
  int64_t axis = x.normalize(node.getInt("axis", 0));
  Term rows = x.moveAxis(axis, 0);
  rows = rows.reshape({rows.dim(0), rows.dims(1).product()});
  Term order = sortRows(node.builder, rows),
       places = builder.range(rows.dim(0));
  Term sorted = rows.gather(order, 0), before = sorted.gather(places - 1, 0);
  Term differs = sorted != before;
  if (x.isFloat())
    differs = differs & ((sorted == sorted) | (before == before));
  Term isFirst = differs.reduce("reduction_or", 1).squeeze(1) | (places == 0);

  Term starts = isFirst.apply("non_zero").toIndex().squeeze(1);
  Term ends =
      concat({starts, rows.dim(0)}, 0).gather(starts.positions(0) + 1, 0);
  // The sort is stable, so a run of equal rows starts with the earliest.
  Term indices = order.gather(starts, 0), counts = ends - starts;
  Term inverse =
      (isFirst.toIndex().apply("cumulative_sum", builder.ints(0)) - 1)
          .gather(sortPositions(order), 0);
  if (!node.getFlag("sorted", true)) {
    Term arrival = sortPositions(indices);
    indices = indices.gather(arrival, 0);
    counts = counts.gather(arrival, 0);
    inverse = sortPositions(arrival).gather(inverse, 0);
  }
  return {x.gather(indices, axis), indices, inverse, counts};
}

/// How often each row of `grams` occurs in each of `x`, with `step` between its
/// items.
static Term countGrams(Term x, Term grams, int64_t step) {
  GraphBuilder &builder = x.getBuilder();
  Term starts =
      builder.range(atLeast(x.dim(1) - (grams.dim(1) - 1) * Extent(step), 0));
  Term windows = x.gather(
      starts.unsqueeze(1) + builder.range(grams.dim(1)) * Extent(step), 1);
  return (windows.unsqueeze(2) == grams)
      .reduce("reduction_and", 3)
      .toF32()
      .sum({1, 3})
      .squeeze({1, 3});
}

static Terms convertTfIdfVectorizer(Node &node) {
  constexpr int64_t maxSkipCount = 64;
  GraphBuilder &builder = node.builder;
  if (node.has("pool_strings"))
    refuse("strings");
  Term input = node.input(0).ofRank(1, 2).toIndex(),
       x = input.rank() == 1 ? input.unsqueeze(0) : input;
  Shape pool = node.getInts("pool_int64s"),
        starts = node.getInts("ngram_counts"),
        places = node.getInts("ngram_indexes");
  int64_t shortest = node.getCount("min_gram_length"),
          longest = node.getCount("max_gram_length"),
          skips = node.getInt("max_skip_count");
  if (skips > maxSkipCount || starts.size() > maxSkipCount)
    refuse("skips or grams of more than " + Twine(maxSkipCount));
  starts.push_back(std::ssize(pool));
  require(llvm::is_sorted(starts) && starts[0] >= 0 && !places.empty() &&
              llvm::all_of(places, llvm::isUInt<31>),
          "its pool is not valid");
  Term y = builder.scalar(0, builder.getF32Type())
               .broadcast({x.dim(0), *llvm::max_element(places) + 1});
  ArrayRef<int64_t> rest = places;
  for (int64_t length = 1; length < std::ssize(starts); ++length) {
    int64_t count = (starts[length] - starts[length - 1]) / length;
    require(count <= std::ssize(rest), "has too few ngram_indexes");
    Term own = builder.ints(rest.take_front(count));
    rest = rest.drop_front(count);
    if (count == 0 || length < shortest || length > longest)
      continue;
    Term grams =
        builder.ints(ArrayRef(pool).slice(starts[length - 1], count * length))
            .reshape({count, length});
    for (int64_t skip = 0; skip <= (length == 1 ? 0 : skips); ++skip)
      y = y.apply("scatter",
                  {countGrams(x, grams, skip + 1), own, builder.ints(1)},
                  builder.mode(ScatterMode::add));
  }
  StringRef mode = node.getChoice("mode", {"TF", "IDF", "TFIDF"});
  node.ignore("weights");
  if (mode == "IDF")
    y = minimum(y, y.constant(1));
  if (mode != "TF" && node.has("weights"))
    y = y * node.getTensor("weights");
  return input.rank() == 1 ? y.squeeze(0) : y;
}

void addSets(ConversionTable &table) {
  table["TfIdfVectorizer"] = convertTfIdfVectorizer;
  table["Unique"] = convertUnique;
}

} // namespace mps::onnx
