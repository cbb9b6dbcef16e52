mps_add_room(MPSKernels
  USES kernels/Base kernels/Simd
  SOURCES
    Bands.cpp
    ConvolutionShape.cpp
    Operations.cpp
    WeightedKernel.cpp)
