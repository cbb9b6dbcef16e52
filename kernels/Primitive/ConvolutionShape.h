#ifndef MPS_KERNELS_PRIMITIVE_CONVOLUTIONSHAPE_H
#define MPS_KERNELS_PRIMITIVE_CONVOLUTIONSHAPE_H

#include "kernels/Primitive/Primitive.h"

namespace mps {

/// One spatial axis, always as the forward convolution sees it.
struct ConvolutionAxis {
  int64_t inputExtent = 1;
  int64_t outputExtent = 1;
  int64_t kernelExtent = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t padBefore = 0;

  /// From the start of the first window to the end of the last.
  int64_t getCoveredExtent() const;

  /// The padding that the last window reaches into.
  int64_t getPadAfter() const;

  /// Each output cell reads the input cell at its own place, and no other.
  bool isPointwise() const {
    return kernelExtent == 1 && stride == 1 && padBefore == 0 &&
           inputExtent == outputExtent;
  }
};

/// A convolution of channels-last tensors. Input and output are those of the
/// forward convolution: a transposed one reads the output and writes the input.
struct ConvolutionShape {
  bool isTransposed = false;
  int64_t batch = 1;
  int64_t inputChannels = 1;
  int64_t outputChannels = 1;
  int64_t groups = 1;
  /// One to three.
  std::vector<ConvolutionAxis> axes;

  /// Checks `spec`, and drops the axes that do nothing.
  static ConvolutionShape fromSpec(const ConvolutionSpec &spec);

  /// One field of every axis.
  std::vector<int64_t> collect(int64_t ConvolutionAxis::*field) const;

  /// The cells of the kernel.
  int64_t getTapCount() const;

  // The source is the tensor that is read, and the result the one written.
  // Their cells are counted over the batch and the spatial axes.
  int64_t getSourceCells() const { return countCells(!isTransposed); }
  int64_t getResultCells() const { return countCells(isTransposed); }
  int64_t getSourceChannels() const {
    return isTransposed ? outputChannels : inputChannels;
  }
  int64_t getResultChannels() const {
    return isTransposed ? inputChannels : outputChannels;
  }

private:
  int64_t countCells(bool ofInput) const;
};

} // namespace mps

#endif // MPS_KERNELS_PRIMITIVE_CONVOLUTIONSHAPE_H
