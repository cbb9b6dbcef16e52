#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

namespace {

/// The bounds of slice_by_index and slice_update, which are NumPy's. Bit i of a
/// mask is for axis i.
struct Bounds {
  explicit Bounds(Call &call);

  static bool has(uint64_t mask, int64_t axis) { return mask >> axis & 1; }
  /// Reads the slice, or replaces it if there is an update.
  Term apply(Term update = {}) const;

  Term x, begin, end;
  Shape strides;
  uint64_t beginMask, endMask, squeezeMask;
};

} // namespace

static uint64_t getMask(Call &call, StringRef name) {
  Shape flags = call.getInts(name, Shape());
  require(std::ssize(flags) <= call.input().rank(),
          "'" + name + "' is too long");
  uint64_t mask = 0;
  for (auto [axis, isSet] : llvm::enumerate(flags))
    mask |= static_cast<uint64_t>(isSet != 0) << axis;
  return mask;
}

Bounds::Bounds(Call &call)
    : x(call.input()), begin(call.input("begin")), end(call.input("end")),
      strides(call.getInts("stride", Shape(x.rank(), 1))),
      beginMask(getMask(call, "begin_mask")),
      endMask(getMask(call, "end_mask")),
      squeezeMask(getMask(call, "squeeze_mask")) {
  require(std::ssize(strides) <= x.rank(), "'stride' is too long");
  for (auto [axis, stride] : llvm::enumerate(strides))
    if (has(squeezeMask, axis))
      stride = 1;
}

/// Where a start is computed at run time, mps only moves the window. NumPy
/// brings a start that lies before the walk to its first element.
static Term clampStarts(const Bounds &bounds) {
  IntList lowest, highest;
  for (auto [axis, stride] : llvm::enumerate(bounds.strides)) {
    bool isRange = !Bounds::has(bounds.squeezeMask, axis);
    Term extent = bounds.x.dim(axis);
    lowest.append(isRange && stride > 0 ? IntList(-extent) : INT32_MIN);
    highest.append(isRange && stride < 0 ? IntList(extent - 1) : INT32_MAX);
  }
  GraphBuilder &builder = bounds.x.getBuilder();
  return minimum(maximum(bounds.begin.toIndex(), builder.ints(lowest)),
                 builder.ints(highest));
}

Term Bounds::apply(Term update) const {
  GraphBuilder &builder = x.getBuilder();
  return x.apply(update ? "strided_slice_update" : "strided_slice",
                 {update, isConstantInts(begin) ? begin : clampStarts(*this),
                  end, builder.ints(strides)},
                 {builder.integer("begin_mask", beginMask),
                  builder.integer("end_mask", endMask),
                  builder.integer("shrink_axis_mask", squeezeMask)});
}

static Terms convertSliceByIndex(Call &call) {
  Bounds bounds(call);
  if (isConstantInts(bounds.begin) && isConstantInts(bounds.end))
    return bounds.apply();

  // An index that comes at run time is a gather's. As a slice's bound it would
  // decide a shape, and each value would be compiled on its own.
  Bounds ranges = bounds;
  ranges.beginMask |= bounds.squeezeMask;
  ranges.endMask |= bounds.squeezeMask;
  ranges.squeezeMask = 0;
  int64_t count = std::ssize(bounds.strides);
  Term zeros = call.builder.ints(Shape(count, 0));
  if (llvm::countr_one(ranges.beginMask) >= count)
    ranges.begin = zeros;
  if (llvm::countr_one(ranges.endMask) >= count)
    ranges.end = zeros;
  Term y = ranges.apply();
  for (int64_t axis : llvm::reverse(llvm::seq(count))) {
    if (!Bounds::has(bounds.squeezeMask, axis))
      continue;
    Term index =
        (Bounds::has(bounds.beginMask, axis) ? zeros : bounds.begin).at(axis);
    y = y.gather(wrapIndices(index.squeeze(0), bounds.x.dim(axis)), axis);
  }
  return y;
}

static Terms convertSliceBySize(Call &call) {
  Term x = call.input(), begin = call.input("begin").toIndex(),
       size = call.input("size").toIndex();
  // A size of -1 takes the rest.
  Term rest = select(begin < 0, -begin, x.dims() - begin);
  return x.apply("dynamic_slice", {begin, select(size < 0, rest, size)});
}

static Terms convertCrop(Call &call) {
  Term x = call.input();
  for (auto [axis, name] : {std::pair(-2, "crop_height"), {-1, "crop_width"}}) {
    Shape amounts = call.getSizes(name, 2, 0);
    x = x.slice(axis, amounts[0], amounts[1] == 0 ? INT64_MAX : -amounts[1]);
  }
  return x;
}

void addSlicing(ConversionTable &table) {
  table["crop"] = convertCrop;
  table["slice_by_index"] = convertSliceByIndex;
  table["slice_by_size"] = convertSliceBySize;
  table["slice_update"] = [](Call &call) {
    return Bounds(call).apply(call.input("update"));
  };
}

} // namespace mps::coreml
