#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/StableHlo/Formulas.h"

using namespace mlir;

namespace mps::stablehlo {

namespace {

/// One side of a product, as [batch..., free, depth] or with those swapped.
struct Factor {
  Factor(Term x, const Shape &batch, const Shape &depth) {
    Shape free =
        getOtherAxes(x.rank(), checkAxes(joinAxes({batch, depth}), x.rank()));
    freeExtents = getExtents(x, free);
    // The kernels read either form where it lies.
    isDepthFirst =
        !depth.empty() && !free.empty() && depth.back() < free.back();
    const Shape &outer = isDepthFirst ? depth : free,
                &inner = isDepthFirst ? free : depth;
    matrices = x.permute(joinAxes({batch, outer, inner}))
                   .reshape({getExtents(x, batch), countElements(x, outer),
                             countElements(x, inner)});
  }

  Term matrices;
  IntList freeExtents;
  bool isDepthFirst;
};

} // namespace

/// `axes` has the batch axes of each operand, and then their contracted ones.
static Terms contract(Instruction &op, const std::array<Shape, 4> &axes) {
  require(axes[0].size() == axes[1].size() && axes[2].size() == axes[3].size(),
          "its dimension numbers do not fit");
  Type type = getProductType(op);
  Factor lhs(op.input(0).cast(type), axes[0], axes[2]),
      rhs(op.input(1).cast(type), axes[1], axes[3]);
  return (type.isInteger() ? multiplyMatrices : matmul)(
             lhs.matrices, rhs.matrices, lhs.isDepthFirst, !rhs.isDepthFirst)
      .reshape(
          {getExtents(op.input(0), axes[0]), lhs.freeExtents, rhs.freeExtents});
}

static Terms convertDotGeneral(Instruction &op) {
  StringRef text = op.getStruct("dot_dimension_numbers");
  return contract(op, {getField(text, "lhs_batching_dimensions"),
                       getField(text, "rhs_batching_dimensions"),
                       getField(text, "lhs_contracting_dimensions"),
                       getField(text, "rhs_contracting_dimensions")});
}

static Terms convertFourier(Instruction &op) {
  GraphBuilder &builder = op.builder;
  Term x = op.input(0);
  StringRef kind = op.getWord("fft_type");
  require(llvm::is_contained<ArrayRef<StringRef>>(
              {"FFT", "IFFT", "RFFT", "IRFFT"}, kind),
          "has no valid type");
  auto stated =
      dyn_cast_if_present<DenseI64ArrayAttr>(op.getAttribute("fft_length"));
  require(stated && !stated.empty() && stated.size() <= x.rank(),
          "its lengths do not fit its operand");
  if (llvm::is_contained(x.shape(), 0))
    return builder.scalar(0, op.getResultElement())
        .broadcast(op.getStaticResultShape());
  bool isInverse = kind.starts_with('I');
  SmallVector<NamedAttribute> attributes = {
      builder.flag("inverse", isInverse),
      builder.choice<FFTScalingModeAttr>("scaling_mode",
                                         isInverse ? FFTScalingMode::SIZE
                                                   : FFTScalingMode::NONE)};
  if (kind == "IRFFT")
    attributes.push_back(
        builder.flag("round_to_odd", stated.asArrayRef().back() % 2 != 0));
  return builder.emit(
      kind == "RFFT"    ? "real_to_hermitean_fft"
      : kind == "IRFFT" ? "hermitean_to_real_fft"
                        : "fast_fourier_transform",
      {x, builder.ints(axesBetween(x.rank() - stated.size(), x.rank()))},
      attributes, op.getResultElement());
}

static Term transpose(Term x) { return x.moveAxis(-1, -2); }
static Term conjugate(Term x) {
  return isComplex(x) ? x.apply("conjugate") : x;
}

/// Applies `step` to `x` for each position along the last axis of `square`.
static Term sweep(ImportBuilder &builder, Term square, Term x,
                  function_ref<Term(Term, Term)> step) {
  return buildLoop(builder, square.dim(-1), {}, x,
                   [&](Term index, Term, ArrayRef<Term> carried) {
                     return Trip{{}, step(carried[0], index.reshape(1)), {}};
                   })[0];
}

static Terms convertTriangularSolve(Instruction &op) {
  Term a = op.input(0).ofRank(2, maxRank).widen(),
       b = op.input(1).ofRank(a.rank()).widen();
  StringRef form = op.getWord("transpose_a");
  bool isLeft = op.getFlag("left_side"), isLower = op.getFlag("lower"),
       hasUnitDiagonal = op.getFlag("unit_diagonal");
  if (form == "ADJOINT")
    a = conjugate(a);
  // x a = b is a' x' = b'.
  if ((form != "NO_TRANSPOSE") == isLeft) {
    a = transpose(a);
    isLower = !isLower;
  }
  Term x = sweep(
      op.builder, a, isLeft ? b : transpose(b), [&](Term rest, Term step) {
        Term index = isLower ? step : a.dim(-1) - 1 - step,
             rows = rest.positions(-2);
        Term column = a.gather(index, -1), solved = rest.gather(index, -2);
        if (!hasUnitDiagonal)
          solved = solved / column.gather(index, -2);
        return select(rows == index, solved,
                      select(isLower ? rows > index : rows < index,
                             rest - column * solved, rest));
      });
  return isLeft ? x : transpose(x);
}

static Terms convertCholesky(Instruction &op) {
  bool isLower = op.getFlag("lower");
  Term a = op.input(0).ofRank(2, maxRank).widen();
  a = isLower ? a : transpose(a);
  Term factor = sweep(op.builder, a, a, [&](Term rest, Term index) {
    Term column = rest.gather(index, -1), columns = rest.positions(-1);
    Term pivot = getReal(column.gather(index, -2));
    column = column / pivot.apply("square_root").castLike(column);
    return select(columns == index, column,
                  select(columns > index,
                         rest - column * conjugate(transpose(column)), rest));
  });
  factor = select(a.positions(-2) >= a.positions(-1), factor, 0);
  return isLower ? factor : transpose(factor);
}

void addLinearAlgebra(RuleTable &table) {
  table["stablehlo.cholesky"] = {convertCholesky};
  table["stablehlo.dot"] = {[](Instruction &op) {
    return contract(
        op, {Shape(), Shape(), Shape{op.input(0).rank() - 1}, Shape{0}});
  }};
  table["stablehlo.dot_general"] = {convertDotGeneral};
  table["stablehlo.fft"] = {convertFourier};
  table["stablehlo.triangular_solve"] = {convertTriangularSolve};
}

} // namespace mps::stablehlo
