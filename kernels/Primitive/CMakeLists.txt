mps_add_room(MPSKernels
  USES kernels/Base kernels/Simd
  SOURCES
    Bands.cpp
    ConvolutionShape.cpp
    Specs.cpp
    WeightedKernel.cpp)
