#include "dialect/Formats/Specialized/StridedView.h"

#include "dialect/Support/Errors.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace mps {
namespace {

/// An axis along which a view moves through its source.
struct MovingAxis {
  int64_t extent;
  int64_t stride;
};

} // namespace

/// A gather's steps along each axis are written out as a constant.
static constexpr int64_t maxGatheredExtent = int64_t{1} << 22;

static bool staysWithin(ArrayRef<MovingAxis> axes, int64_t offset,
                        int64_t count) {
  std::optional<int64_t> first = offset;
  std::optional<int64_t> last = offset;
  for (auto [extent, stride] : axes) {
    std::optional<int64_t> &bound = stride < 0 ? first : last;
    bound = llvm::checkedMulAdd(extent - 1, stride, *bound);
    if (!bound)
      return false;
  }
  return *first >= 0 && *last < count;
}

/// The elements as a permuted slice, or null if they are not evenly spaced.
static Term readAsSlice(GraphBuilder &builder, Term flat,
                        ArrayRef<MovingAxis> axes, int64_t offset) {
  Shape order = llvm::to_vector(llvm::seq<int64_t>(std::ssize(axes)));
  llvm::sort(order, [&](int64_t a, int64_t b) {
    return axes[a].stride > axes[b].stride;
  });
  int64_t step = axes.empty() ? 1 : axes[order.back()].stride;
  int64_t count = 1;
  Shape stored(axes.size());
  Shape permutation(axes.size());
  for (int64_t position = std::ssize(axes); position-- > 0;) {
    MovingAxis axis = axes[order[position]];
    if (step < 0 || axis.stride != step * count)
      return {};
    count *= axis.extent;
    stored[position] = axis.extent;
    permutation[order[position]] = position;
  }
  if (count != elementCountOf(flat))
    flat = flat.apply("strided_slice",
                      {builder.ints(offset),
                       builder.ints(offset + ((count - 1) * step) + 1),
                       builder.ints(step)});
  return flat.reshape(stored).permute(permutation);
}

static Term readByGather(GraphBuilder &builder, Term flat,
                         ArrayRef<MovingAxis> axes, int64_t offset) {
  Term indices = builder.ints(offset);
  for (auto [extent, stride] : axes) {
    Shape steps(extent);
    for (auto [index, step] : llvm::enumerate(steps))
      step = static_cast<int64_t>(index) * stride;
    indices =
        indices.reshape({elementCountOf(indices), 1}) + builder.ints(steps);
  }
  return flat.gatherAlong(indices.reshape(elementCountOf(indices)), 0);
}

FailureOr<Value> readStridedView(GraphBuilder &builder, Operation *view,
                                 Value stored) {
  auto offset = view->getAttrOfType<DenseI64ArrayAttr>("offset");
  auto extents = view->getAttrOfType<DenseI64ArrayAttr>("shape");
  auto strides = view->getAttrOfType<DenseI64ArrayAttr>("strides");
  if (view->getNumOperands() != 1 || !offset || !extents || !strides)
    return emitUnsupported(view)
           << "is known only with a constant offset, shape and strides";
  auto type = dyn_cast<MemRefType>(view->getResult(0).getType());
  ArrayRef<int64_t> shape = extents;
  if (!type || !type.hasStaticShape() || type.getShape() != shape ||
      type.getRank() > maxRank || !fitsElementLimit(shape) ||
      offset.size() != 1 || strides.size() != extents.size())
    return view->emitOpError(
        "has an offset, shape or strides that do not fit its result");
  if (type.getElementType() != elementTypeOf(stored) ||
      type.getNumElements() == 0)
    return emitUnsupported(view) << "is empty or changes the element type";

  SmallVector<MovingAxis> axes;
  Shape distinct;
  for (auto [extent, stride] : llvm::zip(shape, strides.asArrayRef())) {
    distinct.push_back(stride == 0 ? 1 : extent);
    if (distinct.back() > 1)
      axes.push_back({extent, stride});
  }
  int64_t count = elementCountOf(stored);
  if (!staysWithin(axes, offset[0], count))
    return view->emitOpError()
           << "reaches outside its source of " << count << " elements";

  Term flat = builder.get(stored).reshape(count);
  Term elements = readAsSlice(builder, flat, axes, offset[0]);
  if (!elements && llvm::any_of(axes, [](MovingAxis axis) {
        return axis.extent > maxGatheredExtent;
      }))
    return emitUnsupported(view)
           << "has uneven strides, and an extent above " << maxGatheredExtent;
  if (!elements)
    elements = readByGather(builder, flat, axes, offset[0]);
  return elements.reshape(distinct).broadcast(shape).getValue();
}

} // namespace mps
