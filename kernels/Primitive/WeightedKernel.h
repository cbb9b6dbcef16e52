#ifndef MPS_KERNELS_PRIMITIVE_WEIGHTEDKERNEL_H
#define MPS_KERNELS_PRIMITIVE_WEIGHTEDKERNEL_H

#include "kernels/Primitive/Output.h"
#include "kernels/Primitive/Primitive.h"
#include "kernels/Primitive/RowMap.h"

#include <optional>

namespace mps {

/// One way to compute a result from an input and weights. It holds no data, so
/// kernels can be nested.
class WeightedKernel {
public:
  struct Footprint {
    /// 0 if `run` takes the weights as they are, and nothing is to be packed.
    size_t packedWeightBytes = 0;
    size_t packScratchBytes = 0;
    size_t runScratchBytes = 0;
    /// 0 if it has no `runRows`.
    size_t rowScratchBytes = 0;
  };

  virtual ~WeightedKernel() = default;

  virtual std::string describe() const = 0;
  virtual Footprint getFootprint() const = 0;
  /// As Primitive::getPackedForm.
  virtual std::string getPackedForm() const { return {}; }
  /// If not, the output must be a matrix.
  virtual bool takesEpilogue() const { return false; }

  virtual void packWeights(const void *weights, void *packed,
                           void *scratch) const {}
  virtual void run(const float *input, const void *weights,
                   const Output &output, void *scratch) const = 0;
  /// Computes some rows of the output, on the calling thread.
  virtual void runRows(const float *input, const void *weights,
                       const Output &output, RowRange rows,
                       void *scratch) const {}
};

/// Gives f16 or bf16 weights to a kernel that takes only f32.
std::unique_ptr<WeightedKernel>
widenWeightsFor(std::unique_ptr<WeightedKernel> kernel,
                const ContractionInput &weights, CodeLimits limits);

/// Makes a primitive of a kernel, which packs the weights once if they are
/// constant, and else in each run.
std::unique_ptr<Primitive> makePrimitive(const Contraction &contraction,
                                         std::unique_ptr<WeightedKernel> kernel,
                                         int64_t multiplyAddCount,
                                         std::optional<RowMap> rowMap);

} // namespace mps

#endif // MPS_KERNELS_PRIMITIVE_WEIGHTEDKERNEL_H
