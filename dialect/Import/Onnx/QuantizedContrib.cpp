// The quantised ops of ONNX Runtime's own domain, which its quantiser and
// optimiser write.

#include "dialect/IR/StructureOps.h"
#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

/// The input `first`, whose scale and zero point follow it.
static Term readQuantized(Node &node, size_t first) {
  Term x = node.input(first), zero = node.optional(first + 2);
  require(x.type().isInteger(8), "needs integers of 8 bits");
  return (zero ? x.toF32() - zero.toF32().reshape({}) : x.toF32()) *
         node.input(first + 1).toF32().reshape({});
}

/// By the scale at `first` and the zero point after it.
static Term requantize(Node &node, Term y, size_t first, Term like) {
  Term zero = node.optional(first + 1);
  return roundTo(like.type(), y / node.input(first).toF32().reshape({}),
                 zero ? zero.reshape({}) : zero);
}

static Conversion onBytes(Term (*compute)(Node &, Term)) {
  return [=](Node &node) {
    return requantize(node, compute(node, readQuantized(node, 0)), 3,
                      node.input(0));
  };
}

static Conversion onTwo(StringRef mnemonic) {
  return [=](Node &node) {
    return requantize(
        node, readQuantized(node, 0).apply(mnemonic, readQuantized(node, 3)), 6,
        node.input(0));
  };
}

static Term onChannelsFirst(Node &node, Term x, function_ref<Term(Term)> pool) {
  return node.getFlag("channels_last") ? pool(x.moveAxis(-1, 1)).moveAxis(1, -1)
                                       : pool(x);
}

static Term applySoftmax(Node &node, Term x) {
  int64_t axis = x.normalize(node.getInt("axis", -1));
  // Before opset 13 it took all the axes from that one on.
  if (node.getInt("opset") >= 13)
    return x.softmax(axis);
  return x.reshape({x.dims(0, axis), x.dims(axis).product()})
      .softmax(-1)
      .reshape(x.dims());
}

static Terms convertConcat(Node &node) {
  Terms pieces;
  for (size_t first = 2; first < node.inputs().size(); first += 3)
    pieces.push_back(
        requantize(node, readQuantized(node, first), 0, node.input(1)));
  require(!pieces.empty(), "has too few inputs");
  return concat(pieces, node.getInt("axis"));
}

static Terms convertGemm(Node &node) {
  auto read = [&](size_t index, StringRef flag) {
    Term x = node.input(index).ofRank(2);
    return node.getFlag(flag) ? x.moveAxis(0, 1) : x;
  };
  Term sums = multiplyIntegers(read(0, "transA"), node.input(2),
                               read(3, "transB"), node.input(5));
  if (Term bias = node.optional(6))
    sums = sums + bias;
  Term scale = node.input(1) * node.getFloat("alpha", 1) * node.input(4);
  if (!node.optional(7))
    return sums.toF32() * scale;
  return roundTo(node.input(8).type(), sums.toF32() * (scale / node.input(7)),
                 node.input(8));
}

/// `a` is the bytes, their scale and their zero point.
static Term multiplyToFloats(ArrayRef<Term> a, Term b, Term scale, Term zero,
                             Term bias) {
  Term y = multiplyIntegers(a[0], a[2], b, zero).toF32() *
           (a[1].toF32() * scale.toF32());
  return (bias ? y + bias.toF32() : y).castLike(scale);
}

/// The `count` codes in each row of bytes, the first lowest.
static Term unpackRows(Term bytes, int64_t rows, int64_t count, int64_t bits) {
  GraphBuilder &builder = bytes.getBuilder();
  require(bytes.type().isUnsignedInteger(8), "needs its codes in uint8");
  int64_t padded = llvm::alignTo(count * bits, 8) / bits;
  require(multiplyExtents(bytes.shape()) == rows * (padded * bits / 8),
          "has a tensor of the wrong size");
  Type code = builder.getIntegerType(bits, /*isSigned=*/false);
  auto constant = bytes.getValue().getDefiningOp<ConstantOp>();
  Term codes;
  if (auto weight =
          constant ? dyn_cast<BufferTensorAttr>(constant.getValue()) : nullptr)
    codes = builder.constant(BufferTensorAttr::get(
        builder.getContext(), RankedTensorType::get({rows, padded}, code),
        weight.getHandle()));
  else
    codes =
        bytes.reshape({-1, 1})
            .apply("bitwise_right_shift",
                   (builder.range(8 / bits) * static_cast<double>(bits))
                       .castLike(bytes))
            .apply("bitwise_and",
                   bytes.constant(static_cast<double>(llvm::maxUIntN(bits))))
            .reshape({rows, padded});
  return padded == count ? codes : codes.slice(1, 0, count);
}

/// To multiples of 1/127 of each block's largest magnitude. The compiler knows
/// this form.
static Term roundBlocks(Term x, int64_t blockCount, int64_t blockSize) {
  Term blocks = x.reshape({x.dims(0, -1), blockCount, blockSize});
  Term scale = blocks.apply("absolute").reduce("reduction_max", -1) / 127;
  return (blocks.apply("divide_no_nan", scale).apply("rint") * scale)
      .reshape({x.dims(0, -1), blockCount * blockSize});
}

static Terms convertMatMulNBits(Node &node) {
  GraphBuilder &builder = node.builder;
  int64_t depth = node.getCount("K"), columns = node.getCount("N"),
          bits = node.getInt("bits", 4),
          blockSize = node.getCount("block_size");
  if (!llvm::is_contained({2, 4, 8}, bits) || blockSize % 8 != 0)
    refuse("codes of " + Twine(bits) + " bits in blocks of " +
           Twine(blockSize));
  if (node.optional(4))
    refuse("g_idx");
  Term a = node.input(0), zero = node.optional(3);
  require(areCompatible(a.extent(-1), depth),
          "the depth of its input is not K");
  int64_t blockCount = llvm::divideCeil(depth, blockSize),
          padded = blockCount * blockSize;
  if (!zero)
    zero = builder.scalar(1 << (bits - 1),
                          builder.getIntegerType(8, /*isSigned=*/false));
  else
    zero = zero.isFloat() ? zero.reshape({columns, blockCount})
                          : unpackRows(zero, columns, blockCount, bits);
  Term weights = builder.emit(
      "dequantize",
      {unpackRows(node.input(1), columns, padded, bits),
       node.input(2).reshape({columns, blockCount}),
       zero,
       {}},
      builder.getNamedAttr("dtype", TypeAttr::get(builder.getF32Type())),
      builder.getF32Type())[0];
  Term x = padded == depth ? a.toF32() : a.toF32().pad(-1, 0, padded - depth);
  if (node.getInt("accuracy_level", 0) == 4)
    x = roundBlocks(x, blockCount, blockSize);
  Term y = multiplyMatrices(x, weights, /*transposeLhs=*/false,
                            /*transposeRhs=*/true);
  return (node.optional(5) ? y + node.input(5).toF32() : y).castLike(a);
}

void addQuantizedContrib(ConversionTable &table) {
  auto add = [&](StringRef name, Conversion conversion) {
    table[("com.microsoft::" + name).str()] = std::move(conversion);
  };
  add("DynamicQuantizeMatMul", [](Node &node) {
    return multiplyToFloats(quantizeDynamically(node.input(0)), node.input(1),
                            node.input(2), node.optional(3), node.optional(4));
  });
  add("MatMulIntegerToFloat", [](Node &node) {
    return multiplyToFloats({node.input(0), node.input(2), node.optional(4)},
                            node.input(1), node.input(3), node.optional(5),
                            node.optional(6));
  });
  add("MatMulNBits", convertMatMulNBits);
  add("QGemm", convertGemm);
  add("QLinearAdd", onTwo("add"));
  add("QLinearAveragePool", onBytes([](Node &node, Term x) {
        return onChannelsFirst(
            node, x, [&](Term image) { return averagePool(node, image); });
      }));
  add("QLinearConcat", convertConcat);
  add("QLinearGlobalAveragePool", onBytes([](Node &node, Term x) {
        return onChannelsFirst(node, x, [](Term image) {
          return image.mean(axesBetween(2, image.rank()));
        });
      }));
  add("QLinearLeakyRelu", onBytes([](Node &node, Term x) {
        return select(x < 0, x * node.getFloat("alpha", 0.01F), x);
      }));
  add("QLinearMul", onTwo("multiply"));
  add("QLinearSigmoid",
      onBytes([](Node &, Term x) { return x.apply("sigmoid"); }));
  add("QLinearSoftmax", onBytes(applySoftmax));
  add("QLinearWhere", [](Node &node) {
    return requantize(
        node,
        select(node.input(0), readQuantized(node, 1), readQuantized(node, 4)),
        7, node.input(1));
  });
}

} // namespace mps::onnx
