mps_add_room(MPSKernels
  USES kernels/Base kernels/Simd kernels/Primitive kernels/OneDnn kernels/Matmul
  SOURCES
    Convolution.cpp
    OverlapAdd.cpp
    TapSum.cpp
    Unfolding.cpp
    Winograd.cpp)
