// Ops that address elements by the values of another tensor.

#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

static Term getAxis(Call &call) {
  return call.builder.ints(call.getInt("axis", 0));
}

/// `extents` broadcasts to the indices.
static Term validate(Call &call, Term extents) {
  Term indices = call.input("indices").toIndex();
  return checkInRun(
      call.builder, indices,
      ((indices >= 0) & (indices < extents)).apply("reduction_and").reshape({}),
      "an index is out of range, which 'validate_indices' forbids");
}

static Term getIndices(Call &call, Term x) {
  Term extent = x.dim(call.getInt("axis", 0));
  return call.getFlag("validate_indices")
             ? validate(call, extent)
             : wrapIndices(call.input("indices"), extent);
}

static Term getPoints(Call &call, Term x) {
  Term indices = call.input("indices");
  int64_t batchRank = call.getSizes("batch_dims", 1, 0)[0];
  if (call.getFlag("validate_indices"))
    return validate(call,
                    x.dims(batchRank, batchRank + indices.staticExtent(-1)));
  return getCoordinates(x, indices, batchRank);
}

static NamedAttribute getBatchRank(Call &call) {
  return call.builder.integer("batch_dims",
                              call.getSizes("batch_dims", 1, 0)[0]);
}

static NamedAttribute getMode(Call &call) {
  StringRef mode = call.getChoice(
      "mode", {"add", "update", "sub", "mul", "div", "max", "min"});
  return call.builder.mode(
      symbolizeScatterMode(mode).value_or(ScatterMode::set));
}

static Terms convertOneHot(Call &call) {
  int64_t axis = call.getInt("axis", -1);
  Term indices = call.input("indices");
  Term one = call.builder.scalar(1, call.getResultType().getElementType());
  return select(findHot(indices, call.input("one_hot_vector_size"), axis),
                call.optionalLike("on_value", one, 1),
                call.optionalLike("off_value", one, 0));
}

static Terms convertSlidingWindows(Call &call) {
  Term x = call.input();
  int64_t axis = call.getInt("axis"), size = call.getCount("size"),
          stride = call.getCount("stride");
  return takeWindows(x, axis, call.builder.ints(size),
                     call.builder.ints(stride));
}

void addIndexing(ConversionTable &table) {
  table["gather"] = [](Call &call) {
    return call.input().apply("gather",
                              {getIndices(call, call.input()), getAxis(call)},
                              getBatchRank(call));
  };
  table["gather_along_axis"] = [](Call &call) {
    return call.input().gatherAlong(getIndices(call, call.input()),
                                    call.getInt("axis", 0));
  };
  table["gather_nd"] = [](Call &call) {
    return call.input().apply("gather_nd", getPoints(call, call.input()),
                              getBatchRank(call));
  };
  table["non_zero"] = [](Call &call) { return call.input().apply("non_zero"); };
  table["one_hot"] = convertOneHot;
  table["reverse_sequence"] = [](Call &call) {
    return reverseSequences(call.input(), call.input("lengths"),
                            call.getInt("seq_axis", 0),
                            call.getInt("batch_axis", 0));
  };
  for (StringRef name : {"scatter", "scatter_along_axis"})
    table[name] = [name](Call &call) {
      Term data = call.input("data");
      return data.apply(
          name, {call.input("updates"), getIndices(call, data), getAxis(call)},
          getMode(call));
    };
  table["scatter_nd"] = [](Call &call) {
    Term data = call.input("data");
    return data.apply("scatter_nd",
                      {call.input("updates"), getPoints(call, data)},
                      getMode(call));
  };
  table["sliding_windows"] = convertSlidingWindows;
}

} // namespace mps::coreml
