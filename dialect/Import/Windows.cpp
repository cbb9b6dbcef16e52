#include "dialect/Import/Windows.h"

using namespace mlir;

namespace mps::importer {

static NamedAttribute getList(GraphBuilder &builder, StringRef name,
                              ArrayRef<int64_t> shape, Shape values,
                              int64_t filler) {
  auto type = RankedTensorType::get(
      shape, builder.getIntegerType(64, /*isSigned=*/false));
  values.insert(values.begin(), type.getNumElements() - values.size(), filler);
  return builder.getNamedAttr(
      name, DenseElementsAttr::get(type, ArrayRef(SmallVector<uint64_t>(
                                             values.begin(), values.end()))));
}

/// For an op whose lists have `count` entries, of which ours are the last.
static SmallVector<NamedAttribute>
getAttributes(const Sliding &sliding, GraphBuilder &builder, int64_t count) {
  Shape padding;
  for (auto [first, second] : llvm::zip(sliding.before, sliding.after))
    padding.append({first, second});
  return {getList(builder, "strides", count, sliding.strides, 1),
          getList(builder, "dilation_rates", count, sliding.dilations, 1),
          getList(builder, "explicit_padding", {count, 2}, padding, 0),
          builder.choice<PaddingStyleAttr>("padding_style", sliding.style)};
}

int64_t getSpatialRank(Term x) {
  if (x.ofRank(3, maxRank).rank() > 5)
    refuse("more than three spatial axes");
  return x.rank() - 2;
}

/// Gives one spatial axis a second before it, as mps has no 1D convolution.
/// With `resultShape`, this is the transposed convolution.
static Term emitConvolution(Term x, Term weights, const Sliding &sliding,
                            int64_t groups, Term resultShape = {}) {
  GraphBuilder &builder = x.getBuilder();
  if (weights.ofRank(x.rank()).rank() == 3)
    return emitConvolution(
               x.unsqueeze(2), weights.unsqueeze(2), sliding, groups,
               resultShape ? builder.ints({resultShape.slice(0, 0, 2), 1,
                                           resultShape.at(2)})
                           : Term())
        .squeeze(2);
  bool is3D = x.rank() == 5;
  SmallVector<NamedAttribute> attributes =
      getAttributes(sliding, builder, x.rank());
  using Layout = TensorDataLayout;
  attributes.append(
      {builder.integer("groups", groups),
       builder.choice<TensorDataLayoutAttr>("data_layout", is3D ? Layout::NCDHW
                                                                : Layout::NCHW),
       builder.choice<TensorDataLayoutAttr>(
           "weights_layout", is3D ? Layout::OIDHW : Layout::OIHW)});
  std::string mnemonic = is3D ? "conv_3d" : "conv_2d";
  return x.apply(resultShape ? mnemonic + "_data_gradient" : mnemonic,
                 {weights, resultShape}, attributes);
}

Term addBias(Term y, Term bias) { return bias ? y + bias.along(1, y) : y; }

Term convolveWindows(Term x, Term weights, const Sliding &sliding,
                     int64_t groups) {
  return emitConvolution(x, weights, sliding, groups);
}

/// Computes every cell that the kernel reaches, and then trims the border.
Term convolveTransposed(Term x, Term weights, const Sliding &sliding,
                        int64_t groups, Term size,
                        ArrayRef<int64_t> extension) {
  GraphBuilder &builder = x.getBuilder();
  int64_t rank = getSpatialRank(x);
  Sliding unpadded{sliding.strides, sliding.dilations, Shape(rank, 0),
                   Shape(rank, 0)};
  Term strides = builder.ints(sliding.strides);
  Term full =
      (x.dims(2) - 1) * strides +
      (weights.ofRank(x.rank()).dims(2) - 1) * builder.ints(sliding.dilations) +
      1;
  Term y =
      emitConvolution(x, weights, unpadded, groups,
                      builder.ints({x.dim(0), weights.dim(1) * groups, full}));

  Term extended = full + builder.ints(extension);
  Term start = builder.ints(sliding.before);
  bool isExplicit = sliding.style == PaddingStyle::EXPLICIT;
  if (!size)
    size = isExplicit ? extended - start - builder.ints(sliding.after)
                      : x.dims(2) * strides;
  if (!isExplicit) {
    Term excess = atLeast(extended - size, 0);
    start = sliding.style == PaddingStyle::TF_SAME ? excess / 2
                                                   : excess - excess / 2;
  }
  Term end = start + size, missing = atLeast(end - full, 0);
  for (int64_t i = 0; i < rank; ++i) {
    if (missing.at(i).getIntegers() != Shape{0})
      y = y.pad(i + 2, 0, missing.at(i));
    y = y.slice(i + 2, start.at(i), end.at(i));
  }
  return y;
}

Terms poolWindows(StringRef mnemonic, Term x, const Sliding &sliding,
                  const Shape &kernel, bool roundsUp, Attributes extra,
                  TypeRange moreResults) {
  GraphBuilder &builder = x.getBuilder();
  int64_t count = std::min<int64_t>(x.rank(), 4);
  SmallVector<NamedAttribute> attributes =
      getAttributes(sliding, builder, count);
  attributes.append({getList(builder, "window_sizes", count, kernel, 1),
                     builder.flag("ceil_mode", roundsUp)});
  llvm::append_range(attributes, extra);
  SmallVector<Type> types = {x.type()};
  llvm::append_range(types, moreResults);
  return builder.emit(mnemonic, x, attributes, types);
}

Term keepWindowsBefore(Term pooled, int64_t axis, Term end,
                       const Sliding &sliding) {
  int64_t stride = sliding.strides[axis];
  return pooled.slice(axis + 2, 0, (end + (stride - 1)) / stride);
}

} // namespace mps::importer
