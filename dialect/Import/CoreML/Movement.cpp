// Ops that rearrange elements, or make a tensor from its description.

#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

static Terms convertReshape(Call &call) {
  GraphBuilder &builder = call.builder;
  Term x = call.input(), shape = call.input("shape").ofRank(1).toIndex();
  // A zero stands for the input's extent, counting from the last, or else 1.
  if (llvm::is_contained(shape.getIntegers().value_or(Shape{0}), 0)) {
    Term own = builder.ints({builder.ints(Shape(maxRank, 1)), x.dims()});
    shape = select(shape == 0,
                   own.slice(0, own.dim(0) - shape.dim(0), INT64_MAX), shape);
  }
  return x.apply("reshape", shape);
}

static Terms convertReshapeLike(Call &call) {
  Terms models = call.inputs("ref_tensors");
  Shape begins = call.getInts("begins"), ends = call.getInts("ends"),
        masks = call.getInts("end_masks");
  require(llvm::all_equal(
              {models.size(), begins.size(), ends.size(), masks.size()}),
          "needs bounds for each tensor");
  IntList parts;
  for (auto [model, begin, end, isOpen] :
       llvm::zip(models, begins, ends, masks))
    parts.append(model.dims(begin, isOpen ? INT64_MAX : end));
  return call.input().reshape(parts);
}

/// As in PyTorch, an axis whose extent is not 1 stays. The declared types say
/// which those are, since the later ops were written for them: a flexible axis
/// stays even where it is known to be 1 by now.
static Terms convertSqueeze(Call &call) {
  Term x = call.input();
  TensorType from = call.getDeclaredType("x"), to = call.getResultType();
  bool isDeclared = from.hasRank() && from.getRank() == x.rank();
  Shape certain, possible;
  for (int64_t axis : call.getInts("axes", axesBetween(0, x.rank()))) {
    int64_t extent =
        isDeclared ? from.getDimSize(x.normalize(axis)) : x.extent(axis);
    if (extent == 1)
      certain.push_back(axis);
    if (areCompatible(extent, 1) && areCompatible(x.extent(axis), 1))
      possible.push_back(axis);
  }
  if (to.hasRank() && to.getRank() == x.rank() - std::ssize(certain))
    return x.squeeze(certain);
  // Earlier converters declared that every listed axis goes.
  return x.squeeze(possible);
}

static Terms convertSplit(Call &call) {
  int64_t count = call.getResultCount();
  require(count > 0 && call.getInt("num_splits", count) == count,
          "has the wrong number of outputs");
  return call.input().split(call.getInt("axis"), count,
                            call.optional("split_sizes"));
}

static Term join(Call &call, StringRef mnemonic, Terms operands, int64_t axis,
                 Attributes attributes = {}) {
  require(!operands.empty(), "has nothing to join");
  operands.push_back(call.builder.ints(axis));
  return call.builder.emit(mnemonic, operands, attributes,
                           operands[0].type())[0];
}

/// Scalars make a vector, whatever the axis. That is how shapes are built.
static Terms convertConcat(Call &call) {
  Terms pieces = call.inputs("values");
  int64_t axis = call.getInt("axis");
  for (Term &piece : pieces)
    if (piece.hasRank() && piece.rank() == 0) {
      piece = piece.unsqueeze(0);
      axis = 0;
    }
  SmallVector<NamedAttribute> attributes;
  if (call.getFlag("interleave"))
    attributes.push_back(call.builder.flag("interleave"));
  return join(call, "concat", pieces, axis, attributes);
}

/// Unlike mps.reverse, this takes an empty list for no axes.
static Terms convertReverse(Call &call) {
  if (call.has("axes") && call.getInts("axes").empty())
    return call.input();
  return call.input().apply("reverse", call.optional("axes"));
}

static Terms convertRange(Call &call) {
  Term start = call.input("start"), end = call.input("end"),
       step = call.input("step");
  if (!start.isFloat())
    return makeRange(start, end, step);
  // The op's definition rounds the quotient before it counts.
  Term quotient = (end.toF32() - start.toF32()) / step.toF32();
  return makeSequence(start.toF32(), step.toF32(),
                      quotient.apply("ceil").toIndex());
}

/// `amounts` has a pair for each of the last axes.
static Term padLastAxes(Term x, Term amounts, Term fill = {},
                        PaddingMode mode = PaddingMode::CONSTANT) {
  GraphBuilder &builder = x.getBuilder();
  int64_t count = amounts.ofRank(1).staticExtent(0) / 2;
  require(count <= x.rank() && 2 * count == amounts.extent(0),
          "needs a pair of amounts for each padded axis");
  Term leading = builder.ints(Shape(x.rank() - count, 0));
  auto getSide = [&](int64_t side) {
    return builder.ints({leading, amounts.slice(0, side, INT64_MAX, 2)});
  };
  return x.apply("pad", {getSide(0), getSide(1), fill},
                 builder.choice<PaddingModeAttr>("padding_mode", mode));
}

static Terms convertPad(Call &call) {
  Term x = call.input(), fill = call.optionalLike("constant_val", x);
  StringRef mode = call.getChoice("mode", {"constant", "reflect", "replicate"});
  if (mode == "constant")
    return padLastAxes(x, call.input("pad"), fill);
  return padLastAxes(x, call.input("pad"), {},
                     mode == "reflect" ? PaddingMode::REFLECT
                                       : PaddingMode::CLAMP_TO_EDGE);
}

static Conversion convertDepthBlocks(StringRef mnemonic, StringRef sizeName) {
  return [=](Call &call) {
    Term x = call.input().ofRank(4);
    return moveDepthBlocks(mnemonic, x, call.getCount(sizeName),
                           sizeName != "block_size");
  };
}

static Term moveBatchBlocks(Call &call, StringRef mnemonic, Term x) {
  GraphBuilder &builder = call.builder;
  return x.ofRank(4).apply(mnemonic,
                           {builder.ints({2, 3}), builder.ints(0),
                            builder.ints(call.getSizes("block_shape", 2, 1))});
}

static Terms convertBatchToSpace(Call &call) {
  Term y = moveBatchBlocks(call, "batch_to_space", call.input());
  Term crops = call.input("crops").reshape(4).toIndex();
  for (int64_t i = 0; i < 2; ++i)
    y = y.slice(i + 2, crops.at(2 * i), y.dim(i + 2) - crops.at(2 * i + 1));
  return y;
}

static Term fill(Call &call, Term shape) {
  Term zero = call.builder.scalar(0, call.getResultType().getElementType());
  return call.optionalLike("value", zero, 0).broadcast(shape);
}

void addMovement(ConversionTable &table) {
  table["band_part"] = [](Call &call) {
    return call.input().apply("band_part",
                              {call.builder.ints(call.getInt("lower", -1)),
                               call.builder.ints(call.getInt("upper", -1))});
  };
  table["batch_to_space"] = convertBatchToSpace;
  table["concat"] = convertConcat;
  table["depth_to_space"] =
      convertDepthBlocks("depth_to_space_2d", "block_size");
  table["expand_dims"] = [](Call &call) {
    return call.input().unsqueeze(call.getInts("axes"));
  };
  table["fill"] = [](Call &call) { return fill(call, call.input("shape")); };
  table["fill_like"] = [](Call &call) {
    return fill(call, call.input("ref_tensor").dims());
  };
  table["flatten2d"] = [](Call &call) {
    return call.input().apply("flatten_2d",
                              call.builder.ints(call.getInt("axis", 1)));
  };
  table["pad"] = convertPad;
  table["pixel_shuffle"] =
      convertDepthBlocks("depth_to_space_2d", "upscale_factor");
  table["pixel_unshuffle"] =
      convertDepthBlocks("space_to_depth_2d", "downscale_factor");
  table["range_1d"] = convertRange;
  table["reshape"] = convertReshape;
  table["reshape_like"] = convertReshapeLike;
  table["reverse"] = convertReverse;
  table["shape"] = [](Call &call) { return call.input().dims(); };
  table["space_to_batch"] = [](Call &call) {
    return moveBatchBlocks(
        call, "space_to_batch",
        padLastAxes(call.input(),
                    call.builder.ints(call.getSizes("paddings", 4, 0))));
  };
  table["space_to_depth"] =
      convertDepthBlocks("space_to_depth_2d", "block_size");
  table["split"] = convertSplit;
  table["squeeze"] = convertSqueeze;
  table["stack"] = [](Call &call) {
    return join(call, "stack", call.inputs("values"), call.getInt("axis"));
  };
  table["tile"] = [](Call &call) {
    return call.input().apply("tile", call.input("reps"));
  };
  table["transpose"] = [](Call &call) {
    Shape order = call.getInts("perm");
    for (int64_t &axis : order)
      axis = call.input().normalize(axis);
    return call.input().apply("permute", call.builder.ints(order));
  };
}

} // namespace mps::coreml
