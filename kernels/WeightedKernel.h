#ifndef MPS_KERNELS_WEIGHTEDKERNEL_H
#define MPS_KERNELS_WEIGHTEDKERNEL_H

#include "kernels/Primitive.h"

namespace mps {

/// One way to compute a result from an input and weights. It holds no data and
/// does not care which operands are constant, so kernels can be nested.
class WeightedKernel {
public:
  struct Footprint {
    /// 0 if `run` takes the weights as they are, and nothing is to be packed.
    size_t packedWeightBytes = 0;
    size_t packScratchBytes = 0;
    size_t runScratchBytes = 0;
  };

  virtual ~WeightedKernel() = default;

  virtual std::string describe() const = 0;
  virtual Footprint getFootprint() const = 0;
  virtual void packWeights(const float *weights, float *packed,
                           void *scratch) const {}
  virtual void run(const float *input, const float *weights, float *result,
                   void *scratch) const = 0;
};

/// Makes a primitive of a kernel, for the operands (input, weights, result).
/// Weights that `spec` calls packed are packed once, and others in each run.
std::unique_ptr<Primitive>
makePrimitive(const PrimitiveSpec &spec,
              std::unique_ptr<WeightedKernel> kernel);

} // namespace mps

#endif // MPS_KERNELS_WEIGHTEDKERNEL_H
