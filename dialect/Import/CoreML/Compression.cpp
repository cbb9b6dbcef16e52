// Quantised, palettised and sparse tensors. A weight stays compressed in the
// graph, and is expanded once, when the compiler folds its constants.

#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

static Term applyScale(Call &call, StringRef mnemonic, Term x, Term zeroPoint) {
  GraphBuilder &builder = call.builder;
  Type type =
      call.getResultType(call.getResultCount() > 1 ? 1 : 0).getElementType();
  int64_t axis = call.getInt("axis", -1);
  require(std::abs(axis) <= maxRank, "'axis' is out of range");
  return builder.emit(mnemonic, {x, call.input("scale"), zeroPoint, {}},
                      {builder.getNamedAttr("dtype", TypeAttr::get(type)),
                       builder.integer("axis", axis)},
                      type)[0];
}

/// A parameter in f32, with each entry repeated over its block of `data`.
static Term spread(Term blocks, Term data) {
  for (int64_t axis = 0; axis < blocks.ofRank(data.rank()).rank(); ++axis) {
    int64_t count = blocks.staticExtent(axis), extent = data.staticExtent(axis);
    require(count > 0 && extent % count == 0, "the blocks do not fit the data");
  }
  return spreadBlocks(blocks.toF32(), data.shape());
}

static Term shiftAndScale(Call &call, Term data) {
  Term offset = call.optional("offset");
  if (!data.isFloat())
    return applyScale(call, "dequantize", data, offset);
  return (offset ? data.toF32() - spread(offset, data) : data.toF32()) *
         spread(call.input("scale"), data);
}

static Term lookUp(Call &call, Term indices) {
  Term palettes = call.input("lut");
  SmallVector<NamedAttribute> attributes;
  if (call.has("vector_axis"))
    attributes.push_back(call.builder.integer(
        "axis", indices.normalize(call.getInt("vector_axis"))));
  return call.builder.emit("dequantize_lut", {indices, palettes}, attributes,
                           palettes.type())[0];
}

static Terms convertLutToDense(Call &call) {
  if (!call.has("shape"))
    return lookUp(call, call.input("indices"));
  // In iOS 16 the size of the one palette tells how the indices are packed.
  int64_t size = call.input("lut").ofRank(1).staticExtent(0);
  require(llvm::is_contained({2, 4, 16, 64, 256}, size),
          "a palette cannot have " + Twine(size) + " entries");
  return lookUp(call, call.getPacked("indices", call.getInts("shape"),
                                     llvm::Log2_64(size)));
}

/// Puts `values`, in order, where the mask is set, and 0 elsewhere.
static Term expand(Term values, Term mask) {
  GraphBuilder &builder = mask.getBuilder();
  if (getBitWidth(values.type()) < 8)
    values =
        values.cast(builder.getIntegerType(8, values.type().isSignedInteger()));
  Term flags = mask.reshape(-1).cast(getSi32(builder.getContext()));
  Term places = flags.apply("cumulative_sum", builder.ints(0),
                            builder.flag("exclusive", true));
  return select(flags != 0, values.ofRank(1).gather(places, 0), 0)
      .reshape(mask.dims());
}

/// The inverse of expand, given the number of values.
static Term compress(Term dense, Term mask, Term count) {
  Term places = mask.reshape(-1).apply("non_zero", count);
  return dense.reshape(-1).gather(places.squeeze(1), 0);
}

static Terms convertLutToSparse(Call &call) {
  Term mask = call.input("indices_mask"),
       indices = call.input("indices_nonzero_data");
  Term dense = lookUp(call, expand(indices, mask));
  Term vectorSize = call.input("lut").dim(-1);
  if (call.has("vector_axis")) {
    int64_t axis = call.getInt("vector_axis");
    mask = mask.gather(call.builder.range(dense.dim(axis)) / vectorSize, axis);
  }
  return {mask, compress(dense, mask, indices.dim(0) * vectorSize)};
}

void addCompression(ConversionTable &table) {
  table["constexpr_affine_dequantize"] = [](Call &call) {
    return applyScale(call, "dequantize", call.input("quantized_data"),
                      call.input("zero_point"));
  };
  table["constexpr_blockwise_shift_scale"] = [](Call &call) {
    return shiftAndScale(call, call.input("data"));
  };
  table["constexpr_cast"] = [](Call &call) {
    call.ignore("output_dtype");
    return call.input("source_val");
  };
  table["constexpr_lut_to_dense"] = convertLutToDense;
  table["constexpr_lut_to_sparse"] = convertLutToSparse;
  table["constexpr_sparse_blockwise_shift_scale"] = [](Call &call) -> Terms {
    Term mask = call.input("data_mask"), values = call.input("nonzero_data");
    return {mask, compress(shiftAndScale(call, expand(values, mask)), mask,
                           values.dim(0))};
  };
  table["constexpr_sparse_to_dense"] = [](Call &call) {
    return expand(call.input("nonzero_data"),
                  call.has("shape")
                      ? call.getPacked("mask", call.getInts("shape"), 1)
                      : call.input("mask"));
  };
  table["dequantize"] = [](Call &call) {
    return applyScale(call, "dequantize", call.input("input"),
                      call.optional("zero_point"));
  };
  table["quantize"] = [](Call &call) {
    call.ignore("output_dtype");
    return applyScale(call, "quantize", call.input("input"),
                      call.optional("zero_point"));
  };
}

} // namespace mps::coreml
