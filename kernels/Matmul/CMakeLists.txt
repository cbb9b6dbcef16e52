mps_add_room(MPSKernels
  USES kernels/Base kernels/Simd kernels/Primitive kernels/OneDnn
  SOURCES
    Gemm.cpp
    Matmul.cpp)
