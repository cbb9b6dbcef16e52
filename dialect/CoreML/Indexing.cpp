// Slices, and ops that address elements by the values of another tensor.

#include "dialect/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

static NamedAttribute getMask(Call &call, StringRef from, StringRef to) {
  Shape flags = call.getInts(from, Shape());
  require(std::ssize(flags) <= call.input().rank(),
          "'" + from + "' is too long");
  int64_t mask = 0;
  for (auto [axis, isSet] : llvm::enumerate(flags))
    mask |= static_cast<int64_t>(isSet != 0) << axis;
  return call.emitter.integer(to, mask);
}

/// Reads the slice, or replaces it if there is an update.
static Tensor applySlice(Call &call, Tensor update) {
  Tensor x = call.input();
  return x.apply(
      update ? "strided_slice_update" : "strided_slice",
      {update, call.input("begin"), call.input("end"),
       call.emitter.integers(call.getInts("stride", Shape(x.rank(), 1)))},
      {getMask(call, "begin_mask", "begin_mask"),
       getMask(call, "end_mask", "end_mask"),
       getMask(call, "squeeze_mask", "shrink_axis_mask")});
}

static Results convertSliceBySize(Call &call) {
  Tensor x = call.input(), begin = call.input("begin").toIndex(),
         size = call.input("size").toIndex();
  // A size of -1 takes the rest.
  Tensor rest = select(begin < 0, -begin, x.dims() - begin);
  return x.apply("dynamic_slice", {begin, select(size < 0, rest, size)});
}

static Results convertCrop(Call &call) {
  Tensor x = call.input();
  for (auto [axis, name] : {std::pair(-2, "crop_height"), {-1, "crop_width"}}) {
    Shape amounts = call.getSizes(name, 2, 0);
    x = x.slice(axis, amounts[0], amounts[1] == 0 ? INT64_MAX : -amounts[1]);
  }
  return x;
}

static Tensor getAxis(Call &call) {
  return call.emitter.integers(call.getInt("axis", 0));
}

/// An index that is out of range reads 0 or is dropped, even where Core ML is
/// asked to raise an error.
static Tensor getIndices(Call &call, Tensor x) {
  call.ignore("validate_indices");
  return wrapIndices(call.input("indices"), x.dim(call.getInt("axis", 0)));
}

static Tensor getPoints(Call &call, Tensor x) {
  call.ignore("validate_indices");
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
  table["crop"] = convertCrop;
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
  table["slice_by_index"] = [](Call &call) { return applySlice(call, {}); };
  table["slice_by_size"] = convertSliceBySize;
  table["slice_update"] = [](Call &call) {
    return applySlice(call, call.input("update"));
  };
  table["sliding_windows"] = convertSlidingWindows;
}

} // namespace mps::coreml
