#include "kernels/Matmul/IntegerGemm.h"
#include "kernels/OneDnn/OneDnnChoice.h"
#include "kernels/OneDnn/OneDnnMatmul.h"
#include "kernels/Primitive/Operations.h"

namespace mps {

/// The batch axes, without unit ones, and merged where neighbours broadcast
/// alike.
static std::vector<BatchAxis> getBatchAxes(const Contraction &contraction) {
  const std::vector<int64_t> &result = contraction.sumsShape;
  std::vector<BatchAxis> batch;
  for (size_t i = 0; i + 2 < result.size(); ++i) {
    BatchAxis axis{contraction.input.shape[i], contraction.weights.shape[i]};
    require((axis.lhs == axis.rhs || axis.lhs == 1 || axis.rhs == 1) &&
                axis.getExtent() == result[i],
            "batch axes that broadcast to the result's");
    if (result[i] == 1)
      continue;
    if (!batch.empty() && (batch.back().lhs == 1) == (axis.lhs == 1) &&
        (batch.back().rhs == 1) == (axis.rhs == 1)) {
      batch.back().lhs *= axis.lhs;
      batch.back().rhs *= axis.rhs;
    } else {
      batch.push_back(axis);
    }
  }
  return batch;
}

static MatrixProduct getProduct(const MatmulSpec &spec) {
  const ContractionInput &lhs = spec.contraction.input;
  const ContractionInput &rhs = spec.contraction.weights;
  size_t rank = spec.contraction.sumsShape.size();
  require(rank >= 2 && lhs.shape.size() == rank && rhs.shape.size() == rank,
          "operands of one rank, at least 2");
  auto getMatrix = [&](const std::vector<int64_t> &shape, bool isTransposed) {
    return isTransposed ? std::pair(shape[rank - 1], shape[rank - 2])
                        : std::pair(shape[rank - 2], shape[rank - 1]);
  };
  auto [rows, depth] = getMatrix(lhs.shape, spec.transposeLhs);
  auto [rhsDepth, columns] = getMatrix(rhs.shape, spec.transposeRhs);
  require(depth == rhsDepth && getMatrix(spec.contraction.sumsShape, false) ==
                                   std::pair(rows, columns),
          "matrices whose sizes match");
  return {.rows = rows,
          .depth = depth,
          .columns = columns,
          .transposeLhs = spec.transposeLhs && rows > 1 && depth > 1,
          .transposeRhs = spec.transposeRhs,
          .packRhs = rhs.isPacked};
}

static GemmProblem getGemmProblem(std::span<const BatchAxis> batch,
                                  MatrixProduct product, ElementType rhsType) {
  GemmProblem problem{.rows = product.rows,
                      .depth = product.depth,
                      .columns = product.columns,
                      .lhsRowStride = product.transposeLhs ? 1 : product.depth,
                      .lhsDepthStride = product.transposeLhs ? product.rows : 1,
                      .rhsType = rhsType,
                      .rhsDepth = {product.transposeRhs ? 1 : product.columns},
                      .rhsColumns = {product.transposeRhs ? product.depth : 1},
                      .packsRhs = product.packRhs};
  int64_t lhsStride = product.rows * product.depth;
  int64_t rhsStride = product.depth * product.columns;
  int64_t rowStep = product.rows;
  problem.batch.resize(batch.size());
  for (size_t i = batch.size(); i-- > 0;) {
    problem.batch[i] = {batch[i].getExtent(), batch[i].lhs == 1 ? 0 : lhsStride,
                        batch[i].rhs == 1 ? 0 : rhsStride, rowStep};
    lhsStride *= batch[i].lhs;
    rhsStride *= batch[i].rhs;
    rowStep *= batch[i].getExtent();
  }
  return problem;
}

/// Matrices that share a right operand are one taller matrix.
static std::pair<std::vector<BatchAxis>, MatrixProduct>
foldBatch(const MatmulSpec &spec) {
  MatrixProduct product = getProduct(spec);
  std::vector<BatchAxis> batch = getBatchAxes(spec.contraction);
  if (!batch.empty() && batch.back().rhs == 1 && !product.transposeLhs) {
    product.rows *= batch.back().lhs;
    batch.pop_back();
  }
  return {std::move(batch), product};
}

GemmProblem getGemmProblem(const MatmulSpec &spec) {
  auto [batch, product] = foldBatch(spec);
  GemmProblem problem =
      getGemmProblem(batch, product, spec.contraction.weights.type);
  problem.coding = spec.contraction.coding;
  if (problem.coding) {
    require(batch.empty(), "one matrix of coded weights");
    problem.rhsType = ElementType::F32;
  }
  require(spec.rhsScale == 1 || problem.rhsType == ElementType::F32,
          "weights of f32 to scale");
  problem.rhsScale = static_cast<float>(spec.rhsScale);
  problem.holdsBF16 = spec.holdsBF16;
  return problem;
}

static std::optional<KernelCase> classify(const MatrixProduct &product,
                                          ElementType rhsType) {
  constexpr int64_t minDepth = 64, minElements = 1 << 18, minTallRows = 256;
  if (product.packRhs || rhsType != ElementType::F32)
    return std::nullopt;
  if (product.columns == 1)
    return product.depth >= minDepth ? std::optional(KernelCase::OneColumn)
                                     : std::nullopt;
  if (product.depth * product.columns >= minElements &&
      (product.rows > 1 || product.transposeRhs))
    return product.rows >= minTallRows ? KernelCase::TallUnpacked
                                       : KernelCase::LargeUnpacked;
  return std::nullopt;
}

std::unique_ptr<Primitive> create(const MatmulSpec &spec, CodeLimits limits) {
  const Contraction &contraction = spec.contraction;
  auto [batch, product] = foldBatch(spec);
  ElementType rhsType = contraction.weights.type;
  bool usesOneDnn =
      !contraction.coding && !spec.holdsBF16 &&
      choosesOneDnn(batch.empty() ? classify(product, rhsType) : std::nullopt,
                    limits);
  std::optional<RowMap> rowMap;
  if (batch.empty() && !product.transposeLhs)
    rowMap = RowMap::pointwise(product.rows, product.depth, product.columns);
  return makePrimitive(contraction,
                       usesOneDnn && spec.rhsScale == 1
                           ? widenWeightsFor(createOneDnnMatmul(batch, product),
                                             contraction.weights, limits)
                           : createAnyGemm(getGemmProblem(spec), limits),
                       multiplyAll(contraction.sumsShape) * product.depth,
                       rowMap);
}

} // namespace mps
