target_sources(MPSKernels PRIVATE
  Bands.cpp
  ConvolutionShape.cpp
  Operations.cpp
  WeightedKernel.cpp)
