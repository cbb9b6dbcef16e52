// Ops that address elements by the values of another tensor.

#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

static Tensor getAxis(Call &call) {
  return call.emitter.integers(call.getInt("axis", 0));
}

/// No mps op can fail on its data, so the user is told what happens instead.
static void checkValidation(Call &call) {
  if (call.getFlag("validate_indices"))
    call.warn("'validate_indices' is not obeyed: where Core ML raises an "
              "error, a negative index counts from the end, and one out of "
              "range reads 0 or is dropped");
}

static Tensor getIndices(Call &call, Tensor x) {
  checkValidation(call);
  return wrapIndices(call.input("indices"), x.dim(call.getInt("axis", 0)));
}

static Tensor getPoints(Call &call, Tensor x) {
  checkValidation(call);
  return getCoordinates(x, call.input("indices"), call.getInt("batch_dims", 0));
}

static NamedAttribute getBatchRank(Call &call) {
  return call.emitter.integer("batch_dims",
                              call.getSizes("batch_dims", 1, 0)[0]);
}

static NamedAttribute getMode(Call &call) {
  StringRef mode = call.getChoice(
      "mode", {"add", "update", "sub", "mul", "div", "max", "min"});
  return call.emitter.mode(
      symbolizeScatterMode(mode).value_or(ScatterMode::set));
}

static Results convertOneHot(Call &call) {
  int64_t axis = call.getInt("axis", -1);
  Tensor indices = call.input("indices").toIndex().unsqueeze(axis);
  Tensor one = call.emitter.number(1, call.getResultType().getElementType());
  return select(indices == call.emitter.range(call.input("one_hot_vector_size"))
                               .along(axis, indices),
                call.optionalLike("on_value", one, 1),
                call.optionalLike("off_value", one, 0));
}

static Results convertSlidingWindows(Call &call) {
  Tensor x = call.input();
  int64_t axis = call.getInt("axis"), size = call.getCount("size"),
          stride = call.getCount("stride");
  Tensor starts =
      call.emitter.range((x.dim(axis) - size) / stride + 1) * stride;
  return x.gather(starts.unsqueeze(1) + call.emitter.range(size), axis);
}

void addIndexing(ConversionTable &table) {
  table["gather"] = [](Call &call) {
    return call.input().apply("gather",
                              {getIndices(call, call.input()), getAxis(call)},
                              getBatchRank(call));
  };
  table["gather_along_axis"] = [](Call &call) {
    return gatherAlong(call.input(), getIndices(call, call.input()),
                       call.getInt("axis", 0));
  };
  table["gather_nd"] = [](Call &call) {
    return call.input().apply("gather_nd", getPoints(call, call.input()),
                              getBatchRank(call));
  };
  table["non_zero"] = [](Call &call) {
    return call.emitter.emit("non_zero", call.input(), {},
                             getSi32(call.emitter.getContext()));
  };
  table["one_hot"] = convertOneHot;
  table["reverse_sequence"] = [](Call &call) {
    return reverseSequences(call.input(), call.input("lengths"),
                            call.getInt("seq_axis", 0),
                            call.getInt("batch_axis", 0));
  };
  for (StringRef name : {"scatter", "scatter_along_axis"})
    table[name] = [name](Call &call) {
      Tensor data = call.input("data");
      return data.apply(
          name, {call.input("updates"), getIndices(call, data), getAxis(call)},
          getMode(call));
    };
  table["scatter_nd"] = [](Call &call) {
    Tensor data = call.input("data");
    return data.apply("scatter_nd",
                      {call.input("updates"), getPoints(call, data)},
                      getMode(call));
  };
  table["sliding_windows"] = convertSlidingWindows;
}

} // namespace mps::coreml
